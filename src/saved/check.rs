//! Why a record is refused. Users meet it as the error of their serde format.

use crate::error::Error;

pub(super) type Checked<T> = std::result::Result<T, Invalid>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Invalid {
    #[error("the saved data is damaged: {0}")]
    Broken(&'static str),
    #[error("the saved settings are damaged: {0}")]
    Settings(#[from] Error),
}

pub(super) fn require(holds: bool, rule: &'static str) -> Checked<()> {
    holds.then_some(()).ok_or(Invalid::Broken(rule))
}
