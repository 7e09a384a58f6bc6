//! Fonts, and fitting any text into the room that there is for it.

use plotters::prelude::*;

use super::page::INK;

// Sizes are in pixels.
pub(super) const TITLE_FONT: f64 = 26.0;
pub(super) const LABEL_FONT: f64 = 18.0;
pub(super) const TICK_FONT: f64 = 15.0;
const SMALLEST_FONT: f64 = 13.0;

/// The width of a character over the font size. It is a generous guess, as the viewer picks the font.
const CHARACTER_WIDTH: f64 = 0.5;

pub(super) fn font(size: f64) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&INK)
}

pub(super) fn width(font_size: f64, characters: usize) -> i32 {
    (font_size * CHARACTER_WIDTH * characters as f64).ceil() as i32
}

/// Fits `text` into `room` pixels: by a font below `size` while that is readable, then by a cut.
pub(super) fn shrink_to_fit(size: f64, text: &str, room: i32) -> (String, TextStyle<'static>) {
    // The spare character keeps rounding from costing a cut.
    let fitting = f64::from(room) / (CHARACTER_WIDTH * (text.chars().count() + 1) as f64);
    let size = fitting.clamp(SMALLEST_FONT, size);
    (cut_to_fit(size, text, room), font(size))
}

/// Fits `text` into `room` pixels, in a font of `size`.
pub(super) fn cut_to_fit(size: f64, text: &str, room: i32) -> String {
    let characters = f64::from(room) / (CHARACTER_WIDTH * size);
    shorten(&printable(text), characters as usize)
}

/// Cuts from the middle, because long names often differ only at one end.
pub(super) fn shorten(text: &str, max_characters: usize) -> String {
    let length = text.chars().count();
    if length <= max_characters {
        return text.to_owned();
    }
    let kept = max_characters.saturating_sub(1);
    let start = text.chars().take(kept.div_ceil(2));
    let end = text.chars().skip(length - kept / 2);
    start.chain(['…']).chain(end).collect()
}

/// Replaces the characters that XML forbids. Plotters escapes markup, but lets these through.
fn printable(text: &str) -> String {
    let forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(forbidden, " ")
}
