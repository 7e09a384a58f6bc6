//! Feeds a file to an accumulator a chunk at a time, so that memory does not grow with the file.

use std::io::{Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use super::encoder::Encoding;
use super::selection::Selection;
use crate::error::{Error, Result};
use crate::model::settings::Params;
use crate::reading::{options::ReadOptions, sheet::Skipped};
use crate::series::accumulator::Accumulator;
use crate::table::{columns::Table, read::open};

/// What [`ReadOptions::accumulate`] made of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Accumulated {
    /// The rows that were kept, with the names of the columns: ready to fit, update or merge.
    pub accumulator: Accumulator,
    /// The number of rows that were dropped for a missing value.
    pub n_dropped: usize,
    /// How many lines were not rows.
    pub skipped: Skipped,
    /// The names and levels, to make the same features of other rows.
    pub encoding: Encoding,
}

impl ReadOptions {
    /// Reads a file of any length, chunk by chunk, into an accumulator with the settings `params`.
    ///
    /// The features and levels are those that [`Table::select`](crate::io::Table::select) would give.
    /// That takes one more pass over the file if the features are not named, and one more if any
    /// categorical column lacks [`Selection::levels`]. A pipe is read only once, so it
    /// needs named features and declared levels.
    ///
    /// The fit has an intercept unless `selection` or `params` turns it off. The `n_jobs` of `params`
    /// limits the reading too.
    ///
    /// # Errors
    /// Those of [`read`](Self::read), [`Table::select`](crate::io::Table::select) and
    /// [`Accumulator::update`], and [`Error::NotRereadable`] if a pipe would need another pass.
    pub fn accumulate(
        &self,
        path: impl AsRef<Path>,
        selection: &Selection,
        params: &Params,
    ) -> Result<Accumulated> {
        let n_jobs = self.n_jobs.into_iter().chain(params.get_n_jobs()).min();
        let options = Self {
            n_jobs,
            ..self.clone()
        };
        let has_intercept = selection.has_intercept && params.get_fit_intercept();
        let selection = selection.clone().fit_intercept(has_intercept);
        let file = open(path.as_ref())?;
        let start = (&file).stream_position().ok();
        let mut chunks = options.reader(&file)?;
        let names = Arc::clone(&chunks.names);
        let mut encoding = selection.settle(&names, |visit| {
            let start = start.ok_or(Error::NotRereadable)?;
            chunks.try_for_each(|chunk| visit(&chunk?.into()))?;
            (&file)
                .seek(SeekFrom::Start(start))
                .map_err(|_| Error::NotRereadable)?;
            chunks = options.reader(&file)?;
            Ok(())
        })?;

        let params = n_jobs.into_iter().fold(params.clone(), Params::n_jobs);
        let params = encoding.named(params.fit_intercept(has_intercept));
        let mut features = vec![0.0; encoding.feature_names().len()];
        let mut accumulator = params.accumulator(features.len());
        let (mut n_dropped, mut skipped) = (0, Skipped::default());
        for chunk in chunks {
            let chunk = Table::from(chunk?);
            encoding.learn_from(&chunk);
            let (bound, rows, targets) = encoding.bind_with_target(&chunk)?;
            // Row by row, since the indicators of a whole chunk could take a gigabyte.
            for (&row, target) in rows.iter().zip(targets) {
                bound.encode(row, &mut features)?;
                accumulator.update_one(&features, target)?;
            }
            n_dropped += chunk.n_rows() - rows.len();
            skipped.leading_lines += chunk.sheet.skipped.leading_lines;
            skipped.comments += chunk.sheet.skipped.comments;
            skipped.empty_rows += chunk.sheet.skipped.empty_rows;
            skipped.omitted += chunk.sheet.skipped.omitted;
        }
        if accumulator.n_rows() == 0 {
            return Err(Error::NoRows);
        }
        Ok(Accumulated {
            accumulator,
            n_dropped,
            skipped,
            encoding,
        })
    }
}
