//! Fonts, and fitting any text into the room that there is for it.

use plotters::prelude::*;

use super::style::INK;

// Sizes are in pixels.
pub(super) const TITLE_FONT: f64 = 26.0;
pub(super) const LABEL_FONT: f64 = 18.0;
pub(super) const TICK_FONT: f64 = 15.0;
const SMALLEST_FONT: f64 = 13.0;

/// Plotters takes a font size for the height of a line, and divides it by this to get the em.
const LINE_HEIGHT_IN_EMS: f64 = 1.24;
const ELLIPSIS: char = '…';

pub(super) fn font(size: f64) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

/// The pixels that `text` takes in a font of `size`.
pub(super) fn width(size: f64, text: &str) -> i32 {
    (size / LINE_HEIGHT_IN_EMS * ems(text)).ceil() as i32
}

/// Fits `text` into `room` pixels: by a font below `size` while that is readable, then by a cut.
pub(super) fn shrink_to_fit(size: f64, text: &str, room: i32) -> (String, TextStyle<'static>) {
    // The spare pixel keeps rounding from costing a cut.
    let fitting = f64::from(room - 1) * LINE_HEIGHT_IN_EMS / ems(&printable(text));
    let size = fitting.clamp(SMALLEST_FONT, size);
    (cut_to_fit(size, text, room), font(size))
}

/// Fits `text` into `room` pixels, in a font of `size`.
pub(super) fn cut_to_fit(size: f64, text: &str, room: i32) -> String {
    shorten(
        &printable(text),
        f64::from(room) * LINE_HEIGHT_IN_EMS / size,
    )
}

/// Cuts from the middle, because long names often differ only at one end.
pub(super) fn shorten(text: &str, max_ems: f64) -> String {
    if ems(text) <= max_ems {
        return text.to_owned();
    }
    let half = (max_ems - character_ems(ELLIPSIS)) / 2.0;
    let bytes_that_fit = |used: &mut f64, character: char| {
        *used += character_ems(character);
        (*used <= half).then_some(character.len_utf8())
    };
    let start: usize = text.chars().scan(0.0, bytes_that_fit).sum();
    let end: usize = text.chars().rev().scan(0.0, bytes_that_fit).sum();
    format!("{}{ELLIPSIS}{}", &text[..start], &text[text.len() - end..])
}

/// The ems to which the longest of `texts` must be cut, for all to fit in `room` ems together.
pub(super) fn fair_share<'a>(texts: impl Iterator<Item = &'a str>, mut room: f64) -> f64 {
    let mut widths: Vec<f64> = texts.map(ems).collect();
    widths.sort_by(f64::total_cmp);
    for (fitted, &width) in widths.iter().enumerate() {
        let share = room / (widths.len() - fitted) as f64;
        if width > share {
            return share;
        }
        room -= width;
    }
    f64::INFINITY
}

fn ems(text: &str) -> f64 {
    text.chars().map(character_ems).sum()
}

/// A generous guess, as the viewer picks the font. East Asian scripts and symbols start at U+1100.
fn character_ems(character: char) -> f64 {
    match character {
        ' ' | '.' | ',' | '(' | ')' | 'i' | 'j' | 'l' => 0.4,
        'M' | 'W' | 'm' | 'w' | '@' | '%' | '\u{1100}'.. => 1.0,
        _ if character.is_uppercase() => 0.78,
        _ => 0.64,
    }
}

/// Plotters escapes markup, but lets through the characters that XML forbids, and those that
/// override the direction of writing, which would reverse the digits after a name.
fn printable(text: &str) -> String {
    let turns = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let forbidden = |c: char| c.is_control() || turns(c) || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(forbidden, " ")
}
