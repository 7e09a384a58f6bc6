//! The layout of a file: its delimiter, header and first row, settled before any row is read.

use super::delimiter::Delimiter;
use super::header;
use super::number::{DecimalMark, Notation};
use super::options::ReadOptions;
use super::sample::Sample;
use super::sniff::best_sample;
use super::spelling::canonical;
use crate::error::{Error, LineProblem, MAX_COLUMNS, Result};

pub(super) struct Layout {
    pub delimiter: Delimiter,
    pub names: Vec<String>,
    /// Whether the header leaves the first column without a name.
    pub has_row_names: bool,
    pub notations: Vec<Notation>,
    /// The lines above the table.
    pub leading_lines: u64,
    /// The rows follow this line.
    pub last_header_line: u64,
}

impl Layout {
    pub fn of(head: &str, options: &ReadOptions) -> Result<Self> {
        let sample = best_sample(head, options);
        if sample.entries.is_empty() {
            return Err(Error::NoTable);
        }
        if let Some(top) = sample.full().next().filter(|top| top.width() > MAX_COLUMNS) {
            return Err(LineProblem::TooManyColumns.at(top.line));
        }
        let header = header::find(&sample, options.header)?;
        let title_end = header::end_of_lone_title(&sample).filter(|_| options.header.is_none());
        let above_rows = title_end.unwrap_or(options.skip_lines);
        let last_header_line = header.map_or(above_rows, |it| it.last_line);
        let mut given: Vec<&str> = header.iter().flat_map(|it| it.fields.iter()).collect();
        if header.is_some_and(|it| header::omits_row_names(&sample, it)) {
            given.insert(0, "");
        } else if let Some(header) =
            header.filter(|it| options.header.is_none() && header::may_omit_row_names(&sample, it))
        {
            return Err(LineProblem::ShortHeader.at(header.line));
        }
        Ok(Self {
            delimiter: sample.delimiter,
            names: (0..sample.width).map(|j| name(&given, j)).collect(),
            has_row_names: given.first() == Some(&""),
            notations: match options.decimal_mark {
                Some(mark) => vec![Notation::declared(mark); sample.width],
                None => notations(&sample, last_header_line),
            },
            leading_lines: header.map_or(above_rows, |it| it.line - 1),
            last_header_line,
        })
    }
}

fn name(given: &[&str], column: usize) -> String {
    match given.get(column).copied() {
        None | Some("") => format!("column{column}"),
        Some(name) => canonical(name).into_owned(),
    }
}

/// What the sampled rows show of each column's notation.
fn notations(sample: &Sample, last_header_line: u64) -> Vec<Notation> {
    let mut notations = vec![Notation::unknown(); sample.width];
    for row in sample.rows().filter(|row| row.line > last_header_line) {
        for (notation, field) in notations.iter_mut().zip(row.fields.iter()) {
            // A bad field shows nothing. It is reported if its column is used.
            let _ = notation.parse(field);
        }
    }
    let is_shown = |mark| notations.iter().any(|it| it.mark == Some(mark));
    let presumed = match (is_shown(DecimalMark::Point), is_shown(DecimalMark::Comma)) {
        (true, true) => None,
        (false, true) => Some(DecimalMark::Comma),
        // Semicolons come from places where `1.234` is a thousand and more.
        (false, false) if sample.delimiter == Delimiter::Semicolon => None,
        (_, false) => Some(DecimalMark::Point),
    };
    let is_supported = is_shown(DecimalMark::Point) || is_shown(DecimalMark::Comma);
    for notation in &mut notations {
        (notation.presumed, notation.is_supported) = (presumed, is_supported);
        notation.doubt = notation
            .doubt
            .filter(|_| presumed == Some(DecimalMark::Point));
    }
    notations
}
