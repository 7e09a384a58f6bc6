//! Splits lines into records. A record is the fields of one row, and in quotes it may run over
//! several lines.

use std::io::BufRead;
use std::sync::Arc;

use super::delimiter::Delimiter;
use super::fields::{Field, Separator};
use super::lines::Lines;
use super::number::{SPREADSHEET_MISSING, is_number};
use super::options::ReadOptions;
use super::record::Fields;
use crate::error::{LineProblem, MAX_FIELD_BYTES, MAX_LINE_BYTES, Result};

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
    pub fields: Fields,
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
            fields: Fields::default(),
        }
    }

    /// Whether the first field of the latest row was in quotes.
    pub fn starts_with_quote(&self) -> bool {
        self.splitter.starts_with_quote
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
            let splits = !rest.trim().is_empty() && self.splitter.push(rest) == Ok(true);
            self.splitter.finish(&mut self.fields);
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
        is_complete.map_err(|problem| problem.at(at))?;
        self.splitter.finish(&mut self.fields);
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

/// Gathers the fields of one record, a line at a time.
struct Splitter {
    delimiter: Delimiter,
    fields: Fields,
    /// Whether the last of them is in quotes that the lines so far have not closed.
    is_open: bool,
    starts_with_quote: bool,
    /// The lines, if there is more than one.
    lines: String,
}

impl Splitter {
    fn new(delimiter: Delimiter) -> Self {
        Self {
            delimiter,
            fields: Fields::default(),
            is_open: false,
            starts_with_quote: false,
            lines: String::new(),
        }
    }

    fn clear(&mut self) {
        (self.is_open, self.starts_with_quote) = (false, false);
        self.fields.clear();
        self.lines.clear();
    }

    fn bad_quote(&self) -> LineProblem {
        LineProblem::BadQuote {
            column: self.fields.len() - 1,
        }
    }

    /// Adds a line, and says whether that completes the record.
    fn push(&mut self, line: &str) -> std::result::Result<bool, LineProblem> {
        let (separator, was_open) = (Separator(self.delimiter.byte()), self.is_open);
        let mut rest = if self.delimiter == Delimiter::Whitespace {
            line.trim_end()
        } else {
            line
        };
        loop {
            let field = if self.is_open {
                separator.rest_of_quoted(rest.as_bytes())
            } else {
                self.fields.open();
                separator.first_field(rest.as_bytes())
            };
            let (text, is_quoted, length) = match field {
                Field::Whole {
                    text,
                    is_quoted,
                    length,
                } => (text, is_quoted, Some(length)),
                Field::Open(text) => (text, true, None),
                Field::Stray => return Err(self.bad_quote()),
            };
            self.is_open = length.is_none();
            self.starts_with_quote |= is_quoted && self.fields.len() == 1;
            self.append(
                str::from_utf8(text).expect("fields end at ASCII bytes"),
                is_quoted,
            )?;
            match length.filter(|&length| length < rest.len()) {
                Some(length) => rest = &rest[length + 1..],
                None => break,
            }
        }
        if was_open || self.is_open {
            self.lines.extend([line, "\n"]);
        }
        if self.lines.len() > MAX_LINE_BYTES {
            Err(LineProblem::TooLong)
        } else {
            Ok(!self.is_open)
        }
    }

    fn append(&mut self, text: &str, is_quoted: bool) -> std::result::Result<(), LineProblem> {
        match is_quoted && text.contains('"') {
            true => self.fields.append(&text.replace("\"\"", "\"")),
            false => self.fields.append(text),
        }
        if self.is_open {
            self.fields.append("\n");
        }
        match self.fields[self.fields.len() - 1].len() > MAX_FIELD_BYTES {
            true if self.is_open => Err(self.bad_quote()),
            true => Err(LineProblem::FieldTooLong {
                column: self.fields.len() - 1,
            }),
            false => Ok(()),
        }
    }

    /// Hands over the fields, and takes the earlier ones for their memory.
    fn finish(&mut self, fields: &mut Fields) {
        std::mem::swap(&mut self.fields, fields);
    }

    /// Whether the first line and a later one would both be rows if quotes meant nothing.
    fn hides_a_row(&self, width: usize) -> bool {
        let mut lines = self.lines.lines().map(|line| {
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
