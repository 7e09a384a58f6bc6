//! Reads columns of numbers from whitespace-separated text.

use std::error::Error;
use std::io::BufRead;

use ndarray_ols::ndarray::{Array2, aview1};

const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads `columns` (counted from 0) of the first `max_rows` rows. Blank lines and lines that start
/// with `#` are not rows.
pub fn read(
    text: impl BufRead,
    columns: &[usize],
    max_rows: usize,
) -> Result<Array2<f64>, Box<dyn Error>> {
    let mut table = Array2::zeros((0, columns.len()));
    for (line_number, line) in (1..).zip(text.split(b'\n')) {
        if table.nrows() == max_rows {
            break;
        }
        let line = line?;
        // Comments and unused columns may be in any encoding.
        let line = String::from_utf8_lossy(&line);
        let line = line.trim_start_matches(BYTE_ORDER_MARK);
        let fields: Vec<&str> = line.split_whitespace().collect();
        if fields.first().is_none_or(|first| first.starts_with('#')) {
            continue;
        }
        let mut row = Vec::new();
        for &column in columns {
            let field = fields
                .get(column)
                .ok_or_else(|| format!("line {line_number} has no column {column}"))?;
            // The fit would refuse NaN too, but by its place in the array, not in the file.
            let value = field.parse().ok().filter(|value: &f64| value.is_finite());
            row.push(value.ok_or_else(|| {
                format!("line {line_number}, column {column}: {field:?} is not a finite number")
            })?);
        }
        table.push_row(aview1(&row))?;
    }
    Ok(table)
}
