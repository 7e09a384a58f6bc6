//! The quick way through plain rows, many at a time and on all threads.
//!
//! A row is plain if it holds nothing that needs a decision or an error. At the first that is not,
//! this code stops, and leaves that row to the reader of records.

use super::cells::{Cells, Findings};
use super::fields::Separator;
use super::number::Notation;
use super::spelling::canonical;
use crate::error::MAX_FIELD_BYTES;
use crate::kernel::threads::Engine;

/// Work for some tens of microseconds, which repays handing it to a thread.
const PIECE_BYTES: usize = 32 << 10;
/// The rough cost of parsing.
const CYCLES_PER_BYTE: usize = 4;

/// Appends the plain rows that `block` starts with, and returns their bytes. It holds whole lines.
pub(super) fn push_rows(
    block: &[u8],
    notations: &[Notation],
    cells: &mut Cells,
    engine: Engine,
) -> usize {
    let parser = Parser {
        separator: cells.separator,
        notations,
        columns: &cells.columns,
    };
    let (start, pieces) = (cells.text.len(), pieces(block));
    let mut parsed: Vec<Piece> = pieces.iter().map(|_| Piece::default()).collect();
    // Whoever takes the first piece copies the text too, while the others parse.
    let mut text = Some(&mut cells.text);
    let tasks = pieces
        .iter()
        .zip(&mut parsed)
        .map(|task| (task, text.take()));
    engine.for_each(
        CYCLES_PER_BYTE * block.len(),
        tasks,
        || (),
        |(), ((bytes, piece), text)| {
            if let Some(text) = text {
                text.extend_from_slice(block);
            }
            *piece = parser.piece(bytes);
        },
    );
    let mut end = start;
    for piece in parsed {
        cells.values.extend_from_slice(&piece.values);
        for length in piece.row_lengths {
            cells.row_starts.push(end);
            end += length;
        }
        if !piece.is_whole {
            break;
        }
    }
    cells.text.truncate(end);
    end - start
}

fn pieces(mut block: &[u8]) -> Vec<&[u8]> {
    let mut pieces = Vec::new();
    while !block.is_empty() {
        let line_end = (block.get(PIECE_BYTES..)).and_then(|rest| memchr::memchr(b'\n', rest));
        let length = line_end.map_or(block.len(), |end| PIECE_BYTES + end + 1);
        pieces.push(&block[..length]);
        block = &block[length..];
    }
    pieces
}

#[derive(Default)]
struct Piece {
    values: Vec<f64>,
    row_lengths: Vec<usize>,
    /// Whether all its rows were plain.
    is_whole: bool,
}

struct Parser<'a> {
    separator: u8,
    notations: &'a [Notation],
    columns: &'a [Findings],
}

impl Parser<'_> {
    fn piece(&self, mut bytes: &[u8]) -> Piece {
        let rows = memchr::memchr_iter(b'\n', bytes).count();
        // A cell takes a byte at least, however many the lines promise.
        let mut values = Vec::with_capacity(bytes.len().min(rows * self.columns.len()));
        let mut row_lengths = Vec::with_capacity(rows);
        while let Some(rest) = self.row(bytes, &mut values) {
            row_lengths.push(bytes.len() - rest.len());
            bytes = rest;
        }
        values.truncate(row_lengths.len() * self.columns.len());
        Piece {
            values,
            row_lengths,
            is_whole: bytes.is_empty(),
        }
    }

    /// Appends the values of a plain row, and returns what follows it.
    #[inline]
    fn row<'b>(&self, mut rest: &'b [u8], values: &mut Vec<f64>) -> Option<&'b [u8]> {
        let last = self.columns.len() - 1;
        for (j, (notation, column)) in self.notations.iter().zip(self.columns).enumerate() {
            let ends_at = |length: usize| match rest.get(length..)? {
                _ if length > MAX_FIELD_BYTES => None,
                [next, rest @ ..] if j < last && *next == self.separator => Some(rest),
                [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] if j == last => Some(rest),
                _ => None,
            };
            let is_numeric = column.first_text.is_none();
            if is_numeric
                && let Some((value, length)) = notation.plain_prefix(rest)
                && let Some(after) = ends_at(length)
            {
                values.push(value);
                rest = after;
                continue;
            }
            let (field, length) = Separator(self.separator).plain_field(rest)?;
            rest = ends_at(length)?;
            let field = str::from_utf8(field).ok()?.trim();
            let may_be_no_row = j == 0 && (field.is_empty() || field.starts_with('#'));
            if may_be_no_row || canonical(field) != field {
                return None;
            }
            let mut learned = *notation;
            values.push(if is_numeric {
                learned.parse(field).ok()?
            } else {
                f64::NAN
            });
            if learned != *notation {
                return None;
            }
        }
        Some(rest)
    }
}
