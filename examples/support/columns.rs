//! Reads columns of numbers from whitespace-separated text.

use std::error::Error;
use std::io::BufRead;

use ndarray_ols::ndarray::{Array2, aview1};

/// Reads `columns` (counted from 0) of the first `max_rows` rows. Blank lines and lines that start
/// with `#` are not rows.
pub fn read(
    text: impl BufRead,
    columns: &[usize],
    max_rows: usize,
) -> Result<Array2<f64>, Box<dyn Error>> {
    let mut table = Array2::zeros((0, columns.len()));
    for (line_number, line) in (1..).zip(text.lines()) {
        if table.nrows() == max_rows {
            break;
        }
        let line = line?;
        let fields: Vec<&str> = line.split_whitespace().collect();
        if fields.first().is_none_or(|first| first.starts_with('#')) {
            continue;
        }
        let mut row = Vec::new();
        for &column in columns {
            let field = fields
                .get(column)
                .ok_or_else(|| format!("line {line_number} has no column {column}"))?;
            row.push(field.parse().map_err(|_| {
                format!("line {line_number}, column {column}: {field:?} is not a number")
            })?);
        }
        table.push_row(aview1(&row))?;
    }
    Ok(table)
}
