//! The start of a file, from which its layout is judged. It is kept, so a pipe is read only once.

use std::collections::HashMap;
use std::io::BufRead;

use super::delimiter::Delimiter;
use super::lines::Lines;
use super::number::is_number;
use super::options::ReadOptions;
use super::record::Fields;
use super::records::{Kind, Records};
use crate::error::{LineProblem, MAX_HEAD_BYTES, Result};

/// Enough rows to outvote any title, and to show most columns' decimal marks.
const SAMPLE_ROWS: usize = 1000;
/// Wide files stop here, since the sample is split once for each delimiter.
const SAMPLE_BYTES: usize = 256 << 10;
/// A title, a header and some rows, however wide they are.
const MIN_SAMPLE_ROWS: usize = 8;
/// Takes the first lines off `input`, after those that the options skip.
pub(super) fn read_head(input: impl BufRead, options: &ReadOptions) -> Result<String> {
    let mut lines = Lines::new(input);
    lines.skip_to(options.skip_lines)?;
    let mut head = String::new();
    let (mut rows, mut row_bytes) = (0, 0);
    while rows < SAMPLE_ROWS
        && (row_bytes < SAMPLE_BYTES || rows < MIN_SAMPLE_ROWS)
        && head.len() < MAX_HEAD_BYTES
        && let Some(line) = lines.next()?
    {
        let is_comment = line.starts_with('#') && options.comments != Some(false);
        if !line.trim().is_empty() && !is_comment {
            (rows, row_bytes) = (rows + 1, row_bytes + line.len());
        }
        head.extend([line, "\n"]);
    }
    if rows == 0 && head.len() >= MAX_HEAD_BYTES {
        return Err(LineProblem::PreambleTooLong.at(lines.number));
    }
    Ok(head)
}

/// A record of the sample.
pub(super) struct Entry {
    pub line: u64,
    pub last_line: u64,
    /// Trimmed; there are none if the record does not split.
    pub fields: Fields,
    pub numbers: usize,
    pub starts_with_quote: bool,
}

impl Entry {
    pub fn width(&self) -> usize {
        self.fields.len()
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(|field| !field.is_empty())
    }

    pub fn starts_with_number(&self) -> bool {
        self.filled().next().is_some_and(is_number)
    }
}

/// The head of a file, split at one delimiter.
pub(super) struct Sample {
    pub delimiter: Delimiter,
    /// The records that are neither empty nor comments.
    pub entries: Vec<Entry>,
    /// The last comment above all the entries.
    pub last_comment: Option<Entry>,
    /// The commonest number of fields above 1, the earliest among equals; else 1.
    pub width: usize,
}

impl Sample {
    pub fn new(head: &str, delimiter: Delimiter, options: &ReadOptions) -> Self {
        let mut records = Records::new(head.as_bytes(), delimiter, options);
        records.lines.number = options.skip_lines;
        let (mut entries, mut last_comment) = (Vec::new(), None);
        // A record that does not split counts against the delimiter. The real read reports it.
        while let Some(kind) = records.next().transpose() {
            let is_comment = match kind {
                Ok(Kind::Comment { .. }) if entries.is_empty() => true,
                Ok(Kind::Comment { .. } | Kind::Empty | Kind::Omitted) => continue,
                Ok(Kind::Row) => false,
                Err(_) => {
                    records.fields.clear();
                    false
                }
            };
            let fields = records.fields.trimmed();
            let entry = Entry {
                line: records.line,
                last_line: records.lines.number,
                numbers: fields.iter().filter(|field| is_number(field)).count(),
                starts_with_quote: records.starts_with_quote(),
                fields,
            };
            if is_comment {
                last_comment = Some(entry);
            } else {
                entries.push(entry);
            }
        }
        Self {
            delimiter,
            width: commonest_width(&entries),
            entries,
            last_comment,
        }
    }

    /// The entries that are as wide as the table.
    pub fn full(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|it| it.width() == self.width)
    }

    /// The full entries that hold a number.
    pub fn rows(&self) -> impl Iterator<Item = &Entry> {
        self.full().filter(|entry| entry.numbers > 0)
    }
}

fn commonest_width(entries: &[Entry]) -> usize {
    let widths = || entries.iter().map(Entry::width).filter(|&width| width > 1);
    let mut counts: HashMap<usize, usize> = HashMap::new();
    widths().for_each(|width| *counts.entry(width).or_default() += 1);
    let commonest = widths().rev().max_by_key(|width| counts[width]);
    commonest.unwrap_or(1)
}
