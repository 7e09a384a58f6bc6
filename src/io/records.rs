//! Lines to fields.
//!
//! The csv crate splits and unquotes. It forgives a stray quote by swallowing rows and knows nothing
//! of padding, so each record is checked and tidied before it gets there.

use std::io::{BufRead, Cursor};
use std::sync::Arc;

use csv::StringRecord;

use super::lines::{Lines, MAX_LINE_BYTES};
use super::number::{SPREADSHEET_MISSING, is_number};
use super::{Delimiter, LineProblem, ReadOptions};
use crate::Result;

/// The limit of Python's csv module. It also ends the search for a closing quote.
pub(super) const MAX_FIELD_BYTES: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Row,
    /// Nothing but blanks and delimiters.
    Empty,
    /// A line that the options leave out.
    Omitted,
    /// A line that starts with `#`. Its fields are those of the rest, if that splits.
    Comment {
        /// Whether the `#` could be part of a first field.
        could_be_row: bool,
    },
}

pub(super) struct Records<R> {
    pub lines: Lines<R>,
    splitter: Splitter,
    comments: Option<bool>,
    allows_rows_in_quotes: bool,
    pub omitted_lines: Arc<[u64]>,
    /// The line on which the latest record starts.
    pub line: u64,
    pub fields: StringRecord,
}

impl<R: BufRead> Records<R> {
    pub fn new(input: R, delimiter: Delimiter, options: &ReadOptions) -> Self {
        Self {
            lines: Lines::new(input),
            splitter: Splitter::new(delimiter),
            comments: options.comments,
            allows_rows_in_quotes: options.allows_rows_in_quotes,
            omitted_lines: Arc::clone(&options.omitted_lines),
            line: 0,
            fields: StringRecord::new(),
        }
    }

    /// Whether the first field of the latest row was in quotes.
    pub fn starts_with_quote(&self) -> bool {
        self.splitter.csv.get_ref().get_ref().starts_with(b"\n\"")
    }

    pub fn next(&mut self) -> Result<Option<Kind>> {
        self.line = self.lines.number + 1;
        let at = self.line;
        let Some(line) = self.lines.next()? else {
            return Ok(None);
        };
        if self.omitted_lines.binary_search(&at).is_ok() {
            return Ok(Some(Kind::Omitted));
        }
        let content = line.trim_start();
        if content.is_empty() {
            return Ok(Some(Kind::Empty));
        }
        self.splitter.clear();
        if let Some(rest) = content.strip_prefix('#')
            && self.comments != Some(false)
            && !content.starts_with(SPREADSHEET_MISSING)
        {
            let splits = !rest.trim().is_empty()
                && self.splitter.push(rest) == Ok(true)
                && self.splitter.split(&mut self.fields).is_ok();
            if !splits {
                self.fields.clear();
            }
            let could_be_row = self.comments.is_none() && !rest.starts_with(' ');
            return Ok(Some(Kind::Comment { could_be_row }));
        }

        let mut is_complete = self.splitter.push(line);
        while is_complete == Ok(false) {
            is_complete = match self.lines.next()? {
                Some(line) => self.splitter.push(line),
                None => Err(self.splitter.bad_quote()),
            };
        }
        is_complete
            .and_then(|_| self.splitter.split(&mut self.fields))
            .map_err(|problem| problem.at(at))?;
        if self.lines.number > at
            && !self.allows_rows_in_quotes
            && self.splitter.hides_a_row(self.fields.len())
        {
            return Err(LineProblem::RowInQuotes.at(at));
        }
        // A lone `""` is how a one-column file writes a missing value.
        let is_empty = self.fields.len() > 1 && self.fields.iter().all(|it| it.trim().is_empty());
        Ok(Some(if is_empty { Kind::Empty } else { Kind::Row }))
    }
}

/// The place within a field.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Start,
    Bare,
    Quoted,
    /// Just after a quote that closes the field, unless another follows.
    Quote,
    /// In the padding after a closing quote.
    Closed,
}

/// Gathers the lines of one record, and splits it.
struct Splitter {
    csv: csv::Reader<Cursor<Vec<u8>>>,
    delimiter: Delimiter,
    place: Place,
    column: usize,
    /// Where the current field starts in the record.
    field_start: usize,
}

impl Splitter {
    fn new(delimiter: Delimiter) -> Self {
        let csv = csv::ReaderBuilder::new()
            .delimiter(delimiter.byte())
            .terminator(csv::Terminator::Any(b'\n'))
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::default());
        Self {
            csv,
            delimiter,
            place: Place::Start,
            column: 0,
            field_start: 0,
        }
    }

    fn clear(&mut self) {
        let record = self.csv.get_mut();
        record.set_position(0);
        record.get_mut().clear();
        // csv would take a leading U+FEFF for a byte-order mark, and might be left with no record.
        record.get_mut().push(b'\n');
        (self.place, self.column, self.field_start) = (Place::Start, 0, 1);
    }

    fn bad_quote(&self) -> LineProblem {
        let column = self.column;
        LineProblem::BadQuote { column }
    }

    /// Adds a line without its padding, and says whether that completes the record.
    fn push(&mut self, line: &str) -> std::result::Result<bool, LineProblem> {
        let is_spaced = self.delimiter == Delimiter::Whitespace;
        let line = if is_spaced { line.trim_end() } else { line }.as_bytes();
        let separator = self.delimiter.byte();
        let record = self.csv.get_mut().get_mut();
        if self.place == Place::Start && !is_spaced && memchr::memchr(b'"', line).is_none() {
            record.extend_from_slice(line);
        } else {
            for &byte in line {
                let is_blank = matches!(byte, b' ' | b'\t');
                let ends_field = byte == separator || is_spaced && is_blank;
                self.place = match (self.place, byte) {
                    (Place::Quoted, b'"') => Place::Quote,
                    (Place::Quoted, _) | (Place::Start | Place::Quote, b'"') => Place::Quoted,
                    (Place::Start, _) if is_blank && (is_spaced || !ends_field) => continue,
                    _ if ends_field => {
                        record.push(separator);
                        (self.place, self.field_start) = (Place::Start, record.len());
                        self.column += 1;
                        continue;
                    }
                    (Place::Quote | Place::Closed, _) if is_blank => {
                        self.place = Place::Closed;
                        continue;
                    }
                    (Place::Quote | Place::Closed, _) => return Err(self.bad_quote()),
                    (Place::Start | Place::Bare, _) => Place::Bare,
                };
                record.push(byte);
            }
        }
        record.push(b'\n');
        match self.place {
            Place::Quoted if record.len() - self.field_start > MAX_FIELD_BYTES => {
                Err(self.bad_quote())
            }
            Place::Quoted if record.len() > MAX_LINE_BYTES => Err(LineProblem::TooLong),
            place => Ok(place != Place::Quoted),
        }
    }

    fn split(&mut self, fields: &mut StringRecord) -> std::result::Result<(), LineProblem> {
        // Reading memory cannot fail, and records may have any length: only the text is left.
        self.csv
            .read_record(fields)
            .map_err(|_| LineProblem::NotUtf8)?;
        if fields.as_slice().len() > MAX_FIELD_BYTES
            && let Some(column) = fields.iter().position(|it| it.len() > MAX_FIELD_BYTES)
        {
            return Err(LineProblem::FieldTooLong { column });
        }
        Ok(())
    }

    /// Whether the first line and a later one would both be rows if quotes meant nothing.
    fn hides_a_row(&self, width: usize) -> bool {
        let record = String::from_utf8_lossy(self.csv.get_ref().get_ref());
        let mut lines = record.trim_start_matches('\n').lines().map(|line| {
            let fields: Vec<&str> = match self.delimiter {
                Delimiter::Whitespace => line.split_whitespace().collect(),
                delimiter => line.split(char::from(delimiter.byte())).collect(),
            };
            fields
        });
        lines.next().is_some_and(|first| first.len() == width)
            && lines.any(|it| it.len() == width && it.iter().any(|field| is_number(field.trim())))
    }
}
