//! One spelling for texts that look alike, so that they are one name or one level.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

const NO_BREAK_SPACE: char = '\u{a0}';

/// `text` with its accents composed, and with plain spaces.
pub(crate) fn canonical(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) && !text.contains(NO_BREAK_SPACE) {
        return text.into();
    }
    text.replace(NO_BREAK_SPACE, " ").nfc().collect()
}
