//! The legend: what each kind of mark stands for.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::style::{Area, Drawn};
use super::text::TICK_FONT;
use super::{marks, text};

// Sizes are in pixels.
const ROW_HEIGHT: i32 = 24;
const SYMBOL_WIDTH: i32 = 24;
const BAND_RADIUS: i32 = 6;
const GAP: i32 = 8;

#[derive(Clone, Copy, Debug)]
pub(super) enum Symbol {
    Point,
    Highlight,
    Curve(ShapeStyle),
    Band(ShapeStyle),
    /// A remark that stands for no mark.
    Blank,
}

#[derive(Clone, Debug)]
pub(super) struct Legend {
    entries: Vec<(Symbol, String)>,
}

impl Legend {
    pub fn of_points(count: usize) -> Self {
        let shading = if marks::are_merged(count) {
            ", darker where denser"
        } else {
            ""
        };
        let entries = vec![(Symbol::Point, format!("data (n = {count}){shading}"))];
        Self { entries }
    }

    pub fn add(&mut self, symbol: Symbol, text: impl Into<String>) {
        self.entries.push((symbol, text.into()));
    }

    /// Draws as many centred rows as the entries need at the top of `area`, and returns the rest.
    pub fn draw_above<'svg>(&self, area: &Area<'svg>) -> Drawn<Area<'svg>> {
        let room = area.dim_in_pixel().0 as i32;
        let width =
            |(_, text): &(Symbol, String)| SYMBOL_WIDTH + 2 * GAP + text::width(TICK_FONT, text);
        let (mut entries, mut top) = (self.entries.as_slice(), 0);
        while !entries.is_empty() {
            let total = |count: usize| entries[..count].iter().map(width).sum::<i32>();
            // Entries that need two rows share them evenly.
            let counts = (1..=entries.len().div_ceil(2)).chain([entries.len()]);
            let count = counts.rev().find(|&count| total(count) <= room);
            let count = count.unwrap_or(1);
            let mut left = ((room - total(count)) / 2).max(0);
            for entry in &entries[..count] {
                draw_entry(area, entry, (left, top + ROW_HEIGHT / 2))?;
                left += width(entry);
            }
            (entries, top) = (&entries[count..], top + ROW_HEIGHT);
        }
        Ok(area.split_vertically(top).1)
    }
}

fn draw_entry(area: &Area, (symbol, text): &(Symbol, String), (left, y): (i32, i32)) -> Drawn {
    let right = left + SYMBOL_WIDTH;
    match *symbol {
        Symbol::Point => area.draw(&marks::marker((right - GAP / 2, y), 1))?,
        Symbol::Highlight => marks::highlight(area, (right - GAP / 2, y))?,
        Symbol::Curve(style) => area.draw(&PathElement::new([(left, y), (right, y)], style))?,
        Symbol::Band(style) => {
            let corners = [(left, y - BAND_RADIUS), (right, y + BAND_RADIUS)];
            area.draw(&Rectangle::new(corners, style))?;
        }
        Symbol::Blank => {}
    }
    let start = right + GAP;
    let (text, font) = text::shrink_to_fit(TICK_FONT, text, area.dim_in_pixel().0 as i32 - start);
    area.draw_text(
        &text,
        &font.pos(Pos::new(HPos::Left, VPos::Center)),
        (start, y),
    )
}
