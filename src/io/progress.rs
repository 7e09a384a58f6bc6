//! Reports of how far a read has come.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;

/// Some tens of reports a second at full speed.
const BYTES_PER_REPORT: u64 = 4 << 20;

/// How far a read has come, for [`ReadOptions::progress`](crate::io::ReadOptions::progress).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The bytes that have been read in this pass over the file.
    pub bytes_read: u64,
    /// The size of the file. A pipe has none.
    pub total_bytes: Option<u64>,
}

#[derive(Clone)]
pub(crate) struct Listener(pub Arc<dyn Fn(Progress) + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

/// An input that tells a listener how much of it has been read.
pub(super) struct Metered<R> {
    input: R,
    listener: Option<Listener>,
    progress: Progress,
    reported_bytes: u64,
}

impl<R> Metered<R> {
    pub fn new(input: R, total_bytes: Option<u64>, listener: Option<Listener>) -> Self {
        Self {
            input,
            listener,
            progress: Progress {
                bytes_read: 0,
                total_bytes,
            },
            reported_bytes: 0,
        }
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = loop {
            match self.input.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result?,
            }
        };
        self.progress.bytes_read += count as u64;
        let unreported = self.progress.bytes_read - self.reported_bytes;
        if let Some(Listener(listener)) = &self.listener
            && (unreported >= BYTES_PER_REPORT || count == 0 && unreported > 0)
        {
            listener(self.progress);
            self.reported_bytes = self.progress.bytes_read;
        }
        Ok(count)
    }
}
