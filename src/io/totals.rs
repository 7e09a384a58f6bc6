//! Rows of sums and means below a table, which would pass for data.

use csv::StringRecord;

use super::LineProblem;
use super::number::is_number;
use crate::Result;

/// What people and spreadsheets call such rows, in the languages of the common locales.
const LABELS: [&str; 16] = [
    "total",
    "totals",
    "grand total",
    "sum",
    "average",
    "mean",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "mittelwert",
    "somme",
    "total général",
    "moyenne",
    "totale",
    "totaal",
    "suma",
];

pub(super) fn find_label(field: &str) -> Option<usize> {
    let label = field.strip_suffix(':').unwrap_or(field);
    LABELS.iter().position(|it| it.eq_ignore_ascii_case(label))
}

/// Watches for a table that ends in totals, and perhaps in notes below them.
#[derive(Default)]
pub(super) struct Totals {
    /// A label that occurs twice is a category like any other.
    is_seen: [bool; LABELS.len()],
    /// The line and index of a total that no data has followed.
    pending: Option<(u64, usize)>,
}

impl Totals {
    /// Whether the next row must be noted, whatever it starts with.
    pub fn is_pending(&self) -> bool {
        self.pending.is_some()
    }

    pub fn note(&mut self, fields: &StringRecord, line: u64, row: usize) {
        let filled = || fields.iter().map(str::trim).filter(|it| !it.is_empty());
        let label = filled().next().and_then(find_label);
        let is_new = label.is_some_and(|it| !std::mem::replace(&mut self.is_seen[it], true));
        if is_new && row > 0 {
            self.pending.get_or_insert((line, row));
        } else if self.is_pending() && filled().any(is_number) {
            self.pending = None;
        }
    }

    pub fn check_end(&self, rows: usize) -> Result<()> {
        match self.pending {
            Some((line, rows_above)) => Err(LineProblem::TotalRow { rows_above, rows }.at(line)),
            None => Ok(()),
        }
    }
}
