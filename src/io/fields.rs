//! Where a field ends. This is the only code that knows about quotes.

/// The first field of some text.
pub(super) enum Field<'a> {
    /// Its text, in which any quotes are still doubled, and the bytes that it takes with its
    /// quotes and padding. A delimiter, a line end or nothing comes next.
    Whole {
        text: &'a [u8],
        is_quoted: bool,
        length: usize,
    },
    /// A quote opens it, and the text ends before one closes it.
    Open(&'a [u8]),
    /// Other text follows its closing quote.
    Stray,
}

/// The byte between fields. A space stands for any run of blanks.
#[derive(Clone, Copy)]
pub(super) struct Separator(pub u8);

impl Separator {
    #[inline]
    fn ends_field(self, byte: u8) -> bool {
        byte == self.0 || matches!(byte, b'\n' | b'\r') || (self.0, byte) == (b' ', b'\t')
    }

    /// The length of the blanks that `bytes` starts with, short of a tab that separates.
    #[inline]
    fn padding(self, bytes: &[u8]) -> usize {
        bytes
            .iter()
            .take_while(|&&it| it == b' ' || it == b'\t' && it != self.0)
            .count()
    }

    #[inline]
    pub fn first_field(self, bytes: &[u8]) -> Field<'_> {
        let start = self.padding(bytes);
        let Some(inner) = bytes[start..].strip_prefix(b"\"") else {
            let length = start
                + bytes[start..]
                    .iter()
                    .take_while(|&&it| !self.ends_field(it))
                    .count();
            return Field::Whole {
                text: &bytes[start..length],
                is_quoted: false,
                length,
            };
        };
        match self.rest_of_quoted(inner) {
            Field::Whole {
                text,
                is_quoted,
                length,
            } => Field::Whole {
                text,
                is_quoted,
                length: start + 1 + length,
            },
            other => other,
        }
    }

    /// As [`Self::first_field`], for text that starts inside quotes.
    #[inline]
    pub fn rest_of_quoted(self, bytes: &[u8]) -> Field<'_> {
        let mut quotes = memchr::memchr_iter(b'"', bytes);
        let end = loop {
            match quotes.next() {
                None => return Field::Open(bytes),
                Some(at) if bytes.get(at + 1) == Some(&b'"') => drop(quotes.next()),
                Some(at) => break at,
            }
        };
        let padding = if self.0 == b' ' {
            0
        } else {
            self.padding(&bytes[end + 1..])
        };
        match end + 1 + padding {
            length
                if bytes
                    .get(length)
                    .is_some_and(|&next| !self.ends_field(next)) =>
            {
                Field::Stray
            }
            length => Field::Whole {
                text: &bytes[..end],
                is_quoted: true,
                length,
            },
        }
    }

    /// The first field and its length, if its text stands in the file as it is meant, on one line.
    #[inline]
    pub fn plain_field(self, bytes: &[u8]) -> Option<(&[u8], usize)> {
        match self.first_field(bytes) {
            Field::Whole { text, length, .. }
                if !text.iter().any(|it| matches!(it, b'"' | b'\n' | b'\r')) =>
            {
                Some((text, length))
            }
            _ => None,
        }
    }
}
