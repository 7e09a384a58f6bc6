//! Tables from files.

use std::borrow::Borrow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::columns::Table;
use crate::error::{Error, Result};
use crate::reading::{options::ReadOptions, reader::Reader};

impl Table {
    /// Reads a file or a pipe, and works out its delimiter, header and decimal mark.
    ///
    /// # Errors
    /// Those of [`ReadOptions::read`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::options().read(path)
    }

    /// The default options of a read, to change.
    pub fn options() -> ReadOptions {
        ReadOptions::default()
    }
}

impl ReadOptions {
    /// Reads a file or a pipe into memory.
    ///
    /// # Errors
    /// - [`Error::Read`] if it cannot be opened or read.
    /// - [`Error::NoTable`] if it has neither header nor rows.
    /// - [`Error::Line`] for a line that is malformed, ambiguous or past a limit.
    /// - [`Error::InvalidParameter`] for `n_jobs(0)`.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Table> {
        self.reader(open(path.as_ref())?)?.whole().map(Table::from)
    }

    /// Reads from any source of bytes, which needs no buffer.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn read_from(&self, input: impl Read) -> Result<Table> {
        Reader::new(input, None, self)?.whole().map(Table::from)
    }

    /// Reads a file or a pipe as tables of about 1 MiB each. The last may have no rows.
    ///
    /// # Errors
    /// Those of [`read`](Self::read), here or from the iterator, which then ends.
    pub fn chunks<P: AsRef<Path>>(
        &self,
        path: P,
    ) -> Result<impl Iterator<Item = Result<Table>> + use<P>> {
        Ok(self
            .reader(open(path.as_ref())?)?
            .map(|chunk| chunk.map(Table::from)))
    }

    pub(crate) fn reader<F: Read + Borrow<File>>(&self, file: F) -> Result<Reader<F>> {
        let metadata = file.borrow().metadata().ok().filter(|it| it.is_file());
        Reader::new(file, metadata.map(|it| it.len()), self)
    }
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| Error::Read {
        path: Some(path.to_owned()),
        cause,
    })
}
