//! The settings that would get past an error, as data.

use std::fmt;

/// A setting that may get past an error, from [`Error::remedies`](crate::Error::remedies).
///
/// `Display` spells it as Rust does. A program with flags or a form of its own spells it through
/// [`Error::message`](crate::Error::message).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// The type that has the setting, such as `ReadOptions`.
    pub owner: &'static str,
    /// The name of its method, such as `skip_lines`.
    pub setting: &'static str,
    /// The value to give it, if the error shows that. A list has commas between its items.
    pub value: Option<String>,
    /// When it is the right remedy, such as "for a title"; what it does, such as "to drop such rows"; or nothing.
    pub purpose: &'static str,
}

impl Remedy {
    pub(super) fn new(owner: &'static str, setting: &'static str, purpose: &'static str) -> Self {
        Self {
            owner,
            setting,
            value: None,
            purpose,
        }
    }

    pub(super) fn to(self, value: impl Into<String>) -> Self {
        Self {
            value: Some(value.into()),
            ..self
        }
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.owner, self.setting)?;
        self.value
            .iter()
            .try_for_each(|value| write!(f, " to {value}"))
    }
}

/// The end of a message, which offers each remedy in turn.
pub(super) fn advice(remedies: &[Remedy], spell: impl Fn(&Remedy) -> String) -> String {
    let offer = |remedy: &Remedy| match remedy.purpose.strip_prefix("to ") {
        Some(action) if remedy.value.is_none() => format!(", or {action} with {}", spell(remedy)),
        _ => format!(", or set {} {}", spell(remedy), remedy.purpose),
    };
    let offers = remedies.iter().map(offer);
    offers.map(|offer| offer.trim_end().to_owned()).collect()
}
