//! Reads the rows of a file into a sheet of cells, all at once or in chunks.

use std::io::{BufReader, Chain, Cursor, Read};
use std::sync::Arc;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::cells::Cells;
use super::delimiter::Delimiter;
use super::layout::Layout;
use super::number::{Notation, overturned_column};
use super::options::ReadOptions;
use super::plain;
use super::progress::Metered;
use super::records::{Kind, Records};
use super::sample::read_head;
use super::sheet::{Sheet, Skipped};
use super::totals::Totals;
use crate::error::{Error, LineProblem, Result};
use crate::kernel::threads::Engine;
use crate::linalg::memory::try_room_for;

/// A block of plain rows: enough to share among threads, yet within the cache.
const BUFFER_BYTES: usize = 1 << 20;
/// The block after a row that was not plain. It doubles while all is plain, so that little work
/// is lost where such rows are common.
const MIN_BLOCK_BYTES: usize = 256;
/// A digit and a line end.
const MIN_ROW_BYTES: usize = 2;
/// The room that is reserved over the rows that the head predicts: growing would copy them all.
const ROW_MARGIN: f64 = 1.25;
/// The memory of a chunk: it stays in the cache while it is encoded.
const CHUNK_BYTES: usize = 1 << 20;

/// The head that was sampled, and then the rest of the decoded input.
type Text<R> = Chain<Cursor<String>, BufReader<DecodeReaderBytes<Metered<R>, Vec<u8>>>>;

pub(crate) struct Reader<R> {
    records: Records<Text<R>>,
    pub names: Arc<[String]>,
    has_row_names: bool,
    delimiter: Delimiter,
    notations: Vec<Notation>,
    block_bytes: usize,
    /// The rows and bytes that the file likely has, or 0.
    expected: (usize, usize),
    /// Since the last table.
    skipped: Skipped,
    rows: usize,
    max_rows: usize,
    totals: Option<Totals>,
    n_jobs: Option<usize>,
    is_done: bool,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R, total_bytes: Option<u64>, options: &ReadOptions) -> Result<Self> {
        if options.n_jobs == Some(0) {
            return Err(Error::invalid("n_jobs", 0, "at least 1"));
        }
        let metered = Metered::new(input, total_bytes, options.listener.clone());
        // UTF-8 must pass as it is: decoding would replace its bad bytes without a word.
        let decoded = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(metered);
        let mut text = BufReader::with_capacity(BUFFER_BYTES, decoded);
        let head = read_head(&mut text, options)?;
        let layout = Layout::of(&head, options)?;
        let max_rows = options.max_rows.unwrap_or(usize::MAX);
        let row_bytes = head.len() as f64 / head.lines().count() as f64;
        let rows =
            max_rows.min((ROW_MARGIN * total_bytes.unwrap_or(0) as f64 / row_bytes) as usize);
        let mut records = Records::new(Cursor::new(head).chain(text), layout.delimiter, options);
        records.lines.number = options.skip_lines;
        records.lines.skip_to(layout.last_header_line)?;
        Ok(Self {
            records,
            totals: (!options.allows_totals).then(|| Totals::new(layout.names.len())),
            names: layout.names.into(),
            has_row_names: layout.has_row_names,
            notations: layout.notations,
            skipped: Skipped {
                leading_lines: layout.leading_lines,
                ..Skipped::default()
            },
            rows: 0,
            max_rows,
            delimiter: layout.delimiter,
            block_bytes: MIN_BLOCK_BYTES,
            expected: (rows, (rows as f64 * row_bytes) as usize),
            n_jobs: options.n_jobs,
            is_done: false,
        })
    }

    /// All the rows.
    pub fn whole(mut self) -> Result<Sheet> {
        self.sheet(usize::MAX, self.expected)
    }

    /// The next rows, until they take about `max_bytes` of memory.
    fn sheet(&mut self, max_bytes: usize, (rows, bytes): (usize, usize)) -> Result<Sheet> {
        let mut cells = Cells::new(self.delimiter.byte(), self.names.len(), rows, bytes);
        let mut lines = try_room_for(rows).unwrap_or_default();
        while cells.bytes() < max_bytes && !self.is_done {
            let known = lines.len();
            if self.delimiter != Delimiter::Whitespace {
                // A byte of text can become that many of values.
                let room = (max_bytes - cells.bytes()) / size_of::<f64>();
                self.push_plain_rows(room, &mut cells, &mut lines)?;
            }
            if self.next_row()? {
                cells.push_row(self.records.fields.iter(), &mut self.notations);
                lines.push(self.records.line);
            }
            if let Some(column) = overturned_column(&self.notations) {
                return Err(LineProblem::LateDecimalMark { column }.at(self.records.line));
            }
            if let Some(totals) = &mut self.totals {
                totals.watch(&cells.values[known * self.names.len()..], &lines[known..]);
            }
        }
        if self.is_done {
            self.check_totals()?;
        }
        Ok(Sheet {
            names: Arc::clone(&self.names),
            has_row_names: self.has_row_names,
            notations: self.notations.clone(),
            n_jobs: self.n_jobs,
            cells,
            lines,
            skipped: std::mem::take(&mut self.skipped),
        })
    }

    fn check_totals(&self) -> Result<()> {
        let Some(totals) = &self.totals else {
            return Ok(());
        };
        let mut lines = totals.lines();
        // Whoever caps the rows has chosen the last of them.
        if self.rows == self.max_rows {
            lines.retain(|&line| Some(line) != totals.last_line());
        }
        let Some(&first) = lines.first() else {
            return Ok(());
        };
        lines.extend(self.records.omitted_lines.iter());
        lines.sort_unstable();
        Err(LineProblem::TotalRow { lines }.at(first))
    }

    fn push_plain_rows(
        &mut self,
        room: usize,
        cells: &mut Cells,
        lines: &mut Vec<u64>,
    ) -> Result<()> {
        let (source, omitted) = (&mut self.records.lines, &self.records.omitted_lines);
        let next_omitted = omitted.get(omitted.partition_point(|&line| line <= source.number));
        let above_omitted =
            next_omitted.and_then(|line| usize::try_from(line - source.number - 1).ok());
        let max_rows = (self.max_rows - self.rows).min(above_omitted.unwrap_or(usize::MAX));
        let within_cap = max_rows.saturating_mul(MIN_ROW_BYTES);
        let block = source.peek(self.block_bytes.min(room).min(within_cap))?;
        let bytes = plain::push_rows(block, &self.notations, cells, Engine::new(self.n_jobs));
        self.block_bytes = match bytes == block.len() {
            true => BUFFER_BYTES.min(2 * self.block_bytes),
            false => MIN_BLOCK_BYTES,
        };
        let rows = cells.row_starts.len() - lines.len();
        lines.extend(source.number + 1..source.number + 1 + rows as u64);
        source.consume(bytes, rows);
        self.rows += rows;
        Ok(())
    }

    /// Moves to the next row, if there is one.
    fn next_row(&mut self) -> Result<bool> {
        let expected = self.names.len();
        while self.rows < self.max_rows {
            let Some(kind) = self.records.next()? else {
                break;
            };
            let (line, found) = (self.records.line, self.records.fields.len());
            match kind {
                Kind::Omitted => self.skipped.omitted += 1,
                Kind::Empty => self.skipped.empty_rows += 1,
                Kind::Comment { could_be_row: true } if found == expected => {
                    return Err(LineProblem::AmbiguousComment.at(line));
                }
                Kind::Comment { .. } => self.skipped.comments += 1,
                Kind::Row if found != expected => {
                    return Err(LineProblem::Ragged { found, expected }.at(line));
                }
                Kind::Row => {
                    self.rows += 1;
                    return Ok(true);
                }
            }
        }
        self.is_done = true;
        Ok(false)
    }
}

/// The chunks, of which the last may have no rows. An error ends them.
impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Sheet>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_done {
            return None;
        }
        let chunk = self.sheet(CHUNK_BYTES, (0, 0));
        self.is_done |= chunk.is_err();
        Some(chunk)
    }
}
