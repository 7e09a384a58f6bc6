//! From the bytes of a text file to a sheet of cells. It knows nothing of fits.

pub(crate) mod cells;
pub(crate) mod delimiter;
pub(crate) mod fields;
pub(crate) mod header;
pub(crate) mod layout;
pub(crate) mod lines;
pub(crate) mod number;
pub(crate) mod options;
pub(crate) mod plain;
pub(crate) mod progress;
pub(crate) mod reader;
pub(crate) mod record;
pub(crate) mod records;
pub(crate) mod sample;
pub(crate) mod sheet;
pub(crate) mod sniff;
pub(crate) mod spelling;
pub(crate) mod subtotals;
pub(crate) mod tally;
pub(crate) mod totals;
