//! Tables from text files, and the features and target of a fit from a table.
//!
//! ```
//! use ndarray_ols::io::{Selection, Table};
//!
//! let text = "hours;mark\n1;52,5\n2;61\n3;69,5\n";
//! let table = Table::options().read_from(text.as_bytes())?; // or Table::read("marks.csv")?
//! let model = table.select(&Selection::target("mark"))?.fit()?;
//! assert_eq!(format!("{model:.1}"), "mark = 8.5 hours + 44.0");
//! # Ok::<(), ndarray_ols::Error>(())
//! ```
//!
//! [`ReadOptions::accumulate`] reads a file that is too large for memory. `docs/files.md` lists
//! what is recognised, what is an error, and the limits.

mod accumulate;
mod cells;
mod delimiter;
mod encoding;
mod header;
mod layout;
mod levels;
mod lines;
mod names;
mod number;
mod options;
mod plain;
mod problem;
mod progress;
mod reader;
mod records;
mod sample;
mod selection;
mod spelling;
mod table;
mod tally;
mod totals;

pub use accumulate::Accumulated;
pub use delimiter::Delimiter;
pub use encoding::{Dataset, Encoding};
pub use names::Column;
pub use number::DecimalMark;
pub use options::ReadOptions;
pub use problem::{FieldProblem, LineProblem};
pub(crate) use problem::{excerpt, listing};
pub use progress::Progress;
pub use selection::Selection;
pub use table::{Skipped, Table};
