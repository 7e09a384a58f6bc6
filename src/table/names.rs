//! Finding a column by its name or position.

use crate::error::{Error, Result};
use crate::reading::spelling::canonical;

/// A column of a table. Any `&str`, `String` or `usize` converts into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// Its name. Failing an exact match, letter case and spaces are ignored; failing that too, a
    /// whole number is a position.
    Name(String),
    /// Its position, from 0.
    Position(usize),
}

impl From<usize> for Column {
    fn from(position: usize) -> Self {
        Self::Position(position)
    }
}

impl From<String> for Column {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Column {
    fn from(name: &T) -> Self {
        Self::Name(name.as_ref().to_owned())
    }
}

impl Column {
    pub(crate) fn find(&self, names: &[String]) -> Result<usize> {
        let (wanted, position) = match self {
            Self::Name(name) => match find_name(name, names) {
                Err(Error::UnknownColumn { .. }) => (name.clone(), name.trim().parse().ok()),
                found => return found,
            },
            Self::Position(position) => (position.to_string(), Some(*position)),
        };
        (position.filter(|&it| it < names.len())).ok_or_else(|| unknown(&wanted, names))
    }
}

pub(crate) fn find_name(wanted: &str, names: &[String]) -> Result<usize> {
    let wanted = &*canonical(wanted);
    let matching = |is_match: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..names.len()).filter(|&j| is_match(&names[j])).collect()
    };
    let mut positions = matching(&|name| name == wanted);
    if positions.is_empty() {
        positions = matching(&|name| folded(name).eq(folded(wanted)));
    }
    match positions[..] {
        [] => Err(unknown(wanted, names)),
        [position] => Ok(position),
        _ => Err(Error::RepeatedName {
            name: wanted.to_owned(),
            positions,
        }),
    }
}

/// A header that starts with `#` reads as a comment, and loses that mark.
fn folded(name: &str) -> impl Iterator<Item = char> {
    let letters = name.trim_start_matches('#').chars();
    (letters.filter(|it| !it.is_whitespace())).flat_map(char::to_lowercase)
}

fn unknown(wanted: &str, names: &[String]) -> Error {
    Error::UnknownColumn {
        name: wanted.to_owned(),
        available: names.to_vec(),
    }
}
