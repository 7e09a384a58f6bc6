//! Numbers as people write them, and the marks of missing values.

use crate::error::FieldProblem;

/// It starts with `#`, yet no comment does.
pub(crate) const SPREADSHEET_MISSING: &str = "#N/A";
/// Marks between thousands that are never decimal marks: no-break and thin spaces, and apostrophes.
const NEUTRAL_GROUP_MARKS: [char; 5] = ['\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
const GROUP_DIGITS: usize = 3;

/// The mark before a number's decimals. The other one may set off thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1234.5` or `1,234.5`.
    Point,
    /// `1234,5` or `1.234,5`.
    Comma,
}

impl DecimalMark {
    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    fn symbol(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    /// The value of `text` if this is its decimal mark.
    fn read(self, text: &str) -> Option<Reading> {
        if (self == Self::Point || !text.contains('.'))
            && let Ok(value) = fast_float2::parse(text)
        {
            return Some(Reading {
                value,
                uses_other_mark: false,
            });
        }
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let (whole, decimals) = match unsigned.split_once(self.symbol()) {
            Some((_, "")) => return None,
            parts => parts.unwrap_or((unsigned, "")),
        };
        if !whole.chars().next().is_none_or(|it| it.is_ascii_digit()) {
            return None;
        }
        let other = self.other().symbol();
        let is_group_mark = |it: char| it == other || NEUTRAL_GROUP_MARKS.contains(&it);
        if let Some(mark) = whole.chars().find(|&it| is_group_mark(it))
            && !is_grouped(whole, mark)
        {
            return None;
        }
        let mut plain = String::with_capacity(text.len());
        plain.extend(whole.chars().filter(|&it| !is_group_mark(it)));
        if !decimals.is_empty() {
            plain.push('.');
            plain.push_str(decimals);
        }
        let magnitude: f64 = fast_float2::parse(plain).ok()?;
        let sign = if text.starts_with(['-', '−']) {
            -1.0
        } else {
            1.0
        };
        Some(Reading {
            value: sign * magnitude,
            uses_other_mark: whole.contains(other),
        })
    }
}

#[derive(Clone, Copy)]
struct Reading {
    value: f64,
    /// Whether the point or the comma was taken to set off thousands.
    uses_other_mark: bool,
}

/// Whether `mark` sets off the thousands of `whole`, and nothing else.
fn is_grouped(whole: &str, mark: char) -> bool {
    let has_fitting_length = |(index, group): (usize, &str)| match index {
        0 => (1..=GROUP_DIGITS).contains(&group.len()) && !group.starts_with('0'),
        _ => group.len() == GROUP_DIGITS,
    };
    whole.chars().all(|it| it == mark || it.is_ascii_digit())
        && whole.split(mark).enumerate().all(has_fitting_length)
}

/// Whether a plain number is such as `12.345`.
fn could_be_thousands(number: &[u8]) -> bool {
    str::from_utf8(number).is_ok_and(|text| is_grouped(text.trim_start_matches('-'), '.'))
}

pub(crate) fn is_missing(text: &str) -> bool {
    // C prints the last two.
    const NANS: [&str; 4] = ["NaN", "nan", "-nan", "NAN"];
    const BLANKS: [&str; 8] = [
        "",
        "NA",
        "?",
        "N/A",
        "n/a",
        "NULL",
        "null",
        SPREADSHEET_MISSING,
    ];
    BLANKS.contains(&text) || NANS.contains(&text)
}

/// Whether `text` is a number with either decimal mark. `inf` is not: it also names inflation.
pub(crate) fn is_number(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
        && (DecimalMark::Point.read(text).is_some() || DecimalMark::Comma.read(text).is_some())
}

/// What is known of how one column writes its numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Notation {
    /// The decimal mark, once a number has shown it.
    pub mark: Option<DecimalMark>,
    /// The mark that the rest of the file suggests. It never makes thousands of `1,234`.
    pub presumed: Option<DecimalMark>,
    /// Whether any column showed a mark, so that `presumed` is more than the default.
    pub is_supported: bool,
    /// Whether `mark` was taken from `presumed`.
    is_guess: bool,
    /// Whether a number has shown that the other mark sets off thousands.
    has_thousands: bool,
    /// What the column has held, for as long as it has shown no mark of its own.
    pub doubt: Option<Doubt>,
}

/// Whoever writes `950` without decimals would not write 4 as `4.000`: that is a thousand and more.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Doubt {
    has_whole: bool,
    has_padded: bool,
}

/// A column that took its mark from the rest of the file, which has since shown the other one.
pub(crate) fn overturned_column(notations: &[Notation]) -> Option<usize> {
    let column = notations.iter().position(|it| it.is_guess)?;
    let other = notations[column].mark?.other();
    (notations.iter().any(|it| it.mark == Some(other))).then_some(column)
}

impl Notation {
    pub fn declared(mark: DecimalMark) -> Self {
        Self {
            mark: Some(mark),
            presumed: None,
            is_supported: true,
            is_guess: false,
            has_thousands: true,
            doubt: None,
        }
    }

    /// The notation of a column of which nothing is known.
    pub fn unknown() -> Self {
        Self {
            doubt: Some(Doubt::default()),
            ..Self::default()
        }
    }

    /// The decimal mark, if it was declared or a number has shown it.
    pub fn shown(self) -> Option<DecimalMark> {
        self.mark.filter(|_| !self.is_guess)
    }

    /// The marks that the column was read with, if it or its file had any.
    pub fn settled(self) -> Option<Self> {
        let mark = self.mark.or(self.presumed.filter(|_| self.is_supported))?;
        Some(Self {
            has_thousands: self.has_thousands,
            ..Self::declared(mark)
        })
    }

    /// The finite number that `bytes` starts with and its length, if it shows nothing new.
    #[inline]
    pub fn plain_prefix(self, bytes: &[u8]) -> Option<(f64, usize)> {
        let (value, length) = fast_float2::parse_partial::<f64, _>(bytes).ok()?;
        let is_whole = || bytes[..length].iter().all(|&it| it != b'.');
        let is_known = match self.doubt {
            None => self.mark == Some(DecimalMark::Point) || is_whole(),
            Some(doubt) if is_whole() => doubt.has_whole,
            Some(doubt) => {
                let number = &bytes[..length];
                let is_harmless = !number.ends_with(b"0") || doubt.has_padded && !doubt.has_whole;
                self.mark == Some(DecimalMark::Point) && is_harmless && could_be_thousands(number)
            }
        };
        (is_known && value.is_finite()).then_some((value, length))
    }

    /// The value of `text`, NaN if it is missing. What it shows of the notation is kept.
    pub fn parse(&mut self, text: &str) -> Result<f64, FieldProblem> {
        match self.plain_prefix(text.as_bytes()) {
            Some((value, length)) if length == text.len() => Ok(value),
            _ if is_missing(text) => Ok(f64::NAN),
            _ => match self.parse_marked(text)? {
                value if value.is_nan() => Err(FieldProblem::NotANumber),
                value if value.is_infinite() => Err(FieldProblem::NotFinite),
                value => Ok(value),
            },
        }
    }

    /// Notes what `text` says for or against a point that sets off thousands.
    fn weigh_doubt(&mut self, text: &str) -> Result<(), FieldProblem> {
        let Some(doubt) = self.doubt.as_mut().filter(|_| is_number(text)) else {
            return Ok(());
        };
        let is_suspect = if !text.contains(['.', ',']) {
            !std::mem::replace(&mut doubt.has_whole, true) && doubt.has_padded
        } else if DecimalMark::Point.read(text).is_some() && DecimalMark::Comma.read(text).is_some()
        {
            let is_padded = text.contains('.') && text.ends_with('0');
            doubt.has_padded |= is_padded;
            is_padded && doubt.has_whole && self.presumed.is_some()
        } else {
            self.is_guess &= DecimalMark::Point.read(text).is_none();
            self.doubt = None;
            false
        };
        if is_suspect {
            Err(FieldProblem::PaddedBesideWhole)
        } else {
            Ok(())
        }
    }

    fn parse_marked(&mut self, text: &str) -> Result<f64, FieldProblem> {
        self.weigh_doubt(text)?;
        let mark = match self.mark {
            Some(mark) => mark,
            None => match (DecimalMark::Point.read(text), DecimalMark::Comma.read(text)) {
                (None, None) => return Err(FieldProblem::NotANumber),
                (Some(_), None) => DecimalMark::Point,
                (None, Some(_)) => DecimalMark::Comma,
                (Some(reading), Some(_)) if !text.contains(['.', ',']) => return Ok(reading.value),
                (Some(_), Some(_)) => {
                    self.is_guess = self.presumed.is_some();
                    self.presumed.ok_or(FieldProblem::AmbiguousNumber)?
                }
            },
        };
        let reads_otherwise = || mark.other().read(text).is_some();
        let reading = match mark.read(text) {
            Some(reading) => reading,
            None if reads_otherwise() => return Err(FieldProblem::OtherDecimalMark),
            None => return Err(FieldProblem::NotANumber),
        };
        if reading.uses_other_mark && !self.has_thousands && reads_otherwise() {
            return Err(FieldProblem::AmbiguousNumber);
        }
        self.mark = Some(mark);
        self.has_thousands |= reading.uses_other_mark;
        Ok(reading.value)
    }
}
