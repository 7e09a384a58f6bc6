//! Numbered lines of bounded length, whatever their ends.

use std::io::{self, BufRead};

use crate::error::{Error, LineProblem, MAX_LINE_BYTES, Result};

pub(super) struct Lines<R> {
    input: R,
    bytes: Vec<u8>,
    /// Whether the latest line ended in CR alone.
    ended_in_return: bool,
    /// The number of the latest line, from 1.
    pub number: u64,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            bytes: Vec::new(),
            ended_in_return: false,
            number: 0,
        }
    }

    /// The next line, without its LF, CRLF or CR.
    pub fn next(&mut self) -> Result<Option<&str>> {
        self.bytes.clear();
        let has_end = self.fill().map_err(unreadable)?;
        if !has_end && self.bytes.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        if self.bytes.len() > MAX_LINE_BYTES {
            return Err(LineProblem::TooLong.at(self.number));
        }
        let line = str::from_utf8(&self.bytes).map_err(|_| LineProblem::NotUtf8.at(self.number))?;
        Ok(Some(line))
    }

    /// The whole lines, each ending in LF, that are at hand within `max_bytes`.
    pub fn peek(&mut self, max_bytes: usize) -> Result<&[u8]> {
        // A file of such lines would be searched far ahead for an LF at each of them.
        if self.ended_in_return {
            return Ok(&[]);
        }
        let available = self.input.fill_buf().map_err(unreadable)?;
        let allowed = &available[..max_bytes.min(available.len())];
        Ok(&allowed[..memchr::memrchr(b'\n', allowed).map_or(0, |end| end + 1)])
    }

    /// Passes over some of the lines from [`peek`](Self::peek).
    pub fn consume(&mut self, bytes: usize, lines: usize) {
        self.input.consume(bytes);
        self.number += lines as u64;
    }

    /// Passes over the lines up to this number.
    pub fn skip_to(&mut self, number: u64) -> Result<()> {
        while self.number < number && self.next()?.is_some() {}
        Ok(())
    }

    /// Reads to a line end, the end of the input or the limit, and says whether it was the first.
    fn fill(&mut self) -> io::Result<bool> {
        while self.bytes.len() <= MAX_LINE_BYTES {
            let available = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.unwrap_or(available.len());
            self.bytes.extend_from_slice(&available[..length]);
            if let Some(end) = end {
                self.ended_in_return = available[end] == b'\r';
                self.input.consume(end + 1);
                if self.ended_in_return && self.input.fill_buf()?.first() == Some(&b'\n') {
                    self.input.consume(1);
                    self.ended_in_return = false;
                }
                return Ok(true);
            }
            if length == 0 {
                break;
            }
            self.input.consume(length);
        }
        Ok(false)
    }
}

fn unreadable(cause: io::Error) -> Error {
    Error::Read { path: None, cause }
}
