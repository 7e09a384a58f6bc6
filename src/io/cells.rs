//! The cells of a table, as text and as numbers.

use super::fields::Separator;
use super::number::{Notation, is_missing};
use super::spelling::canonical;
use crate::error::FieldProblem;
use crate::linalg::memory::try_room_for;

/// It comes before each field of a row that was not plain. UTF-8 never holds this byte.
const FIELD_MARK: u8 = 0xff;

/// The text is kept beside the numbers: a later row may show that they were labels.
#[derive(Clone)]
pub(crate) struct Cells {
    pub separator: u8,
    /// Plain rows as in the file, and the others as marked fields.
    pub text: Vec<u8>,
    pub row_starts: Vec<usize>,
    /// Row by row. NaN stands for all that is no usable number, and for a column's cells from its
    /// first text on.
    pub values: Vec<f64>,
    pub columns: Vec<Findings>,
}

/// What the rows have shown of a column.
#[derive(Clone, Default)]
pub(crate) struct Findings {
    /// The first row that is no number in any notation.
    pub first_text: Option<usize>,
    /// The first row that is neither missing nor a usable number.
    pub fault: Option<(usize, FieldProblem)>,
}

impl Cells {
    /// No rows yet, but room for about this much.
    pub fn new(separator: u8, width: usize, rows: usize, text_bytes: usize) -> Self {
        Self {
            separator,
            text: try_room_for(text_bytes).unwrap_or_default(),
            row_starts: try_room_for(rows).unwrap_or_default(),
            values: try_room_for(rows.saturating_mul(width)).unwrap_or_default(),
            columns: vec![Findings::default(); width],
        }
    }

    pub fn push_row<'a>(
        &mut self,
        fields: impl Iterator<Item = &'a str>,
        notations: &mut [Notation],
    ) {
        let row = self.row_starts.len();
        self.row_starts.push(self.text.len());
        for ((field, notation), column) in fields.zip(notations).zip(&mut self.columns) {
            let field = field.trim();
            self.text.push(FIELD_MARK);
            self.text.extend_from_slice(canonical(field).as_bytes());
            let value = match column.first_text {
                None => notation.parse(field),
                Some(_) => Ok(f64::NAN),
            };
            self.values.push(value.unwrap_or_else(|problem| {
                column.first_text = (problem == FieldProblem::NotANumber).then_some(row);
                column.fault.get_or_insert((row, problem));
                f64::NAN
            }));
        }
    }

    /// Reads a column of numbers once more, in another notation.
    pub fn parse_again(&mut self, column: usize, mut notation: Notation) {
        let mut fault = None;
        for row in 0..self.row_starts.len() {
            let value = notation.parse(self.text(row, column));
            self.values[row * self.columns.len() + column] = value.unwrap_or_else(|problem| {
                fault.get_or_insert((row, problem));
                f64::NAN
            });
        }
        self.columns[column].fault = fault;
    }

    /// The memory that the rows fill.
    pub fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.row_starts[..]) + size_of_val(&self.values[..])
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        let end = self
            .row_starts
            .get(row + 1)
            .map_or(self.text.len(), |&next| next);
        let mut rest = &self.text[self.row_starts[row]..end];
        let field = match rest.strip_prefix(&[FIELD_MARK]) {
            Some(fields) => fields.split(|&byte| byte == FIELD_MARK).nth(column),
            None => std::iter::from_fn(|| {
                let (field, length) = Separator(self.separator).plain_field(rest)?;
                rest = &rest[length + 1..];
                Some(field)
            })
            .nth(column),
        };
        let text = field.and_then(|field| str::from_utf8(field).ok());
        text.expect("each stored row has every field, in UTF-8")
            .trim()
    }

    #[inline]
    pub fn number(&self, row: usize, column: usize) -> Option<f64> {
        Some(self.values[row * self.columns.len() + column]).filter(|it| !it.is_nan())
    }

    pub fn is_missing(&self, row: usize, column: usize) -> bool {
        self.number(row, column).is_none() && is_missing(self.text(row, column))
    }
}
