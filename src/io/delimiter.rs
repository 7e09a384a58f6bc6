//! What separates the fields of a row.

/// What separates the fields of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delimiter {
    /// `,`
    Comma,
    /// `;`
    Semicolon,
    /// One tab, so that two enclose an empty field.
    Tab,
    /// `|`
    Pipe,
    /// Any run of spaces and tabs.
    Whitespace,
}

impl Delimiter {
    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Pipe => b'|',
            Self::Whitespace => b' ',
        }
    }
}
