//! A plane through three columns of a whitespace-separated file, plotted in 3-D.
//!
//! `cargo run --features plot --example two_features -- [FILE]`
//!
//! Without a file it reads the diabetes data of Efron, Hastie, Johnstone and Tibshirani (2004).

mod support {
    pub mod columns;
    pub mod plots;
}

use std::env;
use std::error::Error;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ndarray_ols::LinearRegression;
use ndarray_ols::ndarray::{Array1, Array2, s};
use ndarray_ols::plot::Plot;

const DEFAULT_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/diabetes.txt");
/// The two features and then the target, counted from 0.
const COLUMNS: [usize; 3] = [3, 4, 5];
/// More points than this would hide the plane.
const MAX_ROWS: usize = 1000;

fn main() -> ExitCode {
    let argument = env::args_os().nth(1);
    let path = PathBuf::from(argument.unwrap_or(DEFAULT_FILE.into()));
    match fit_and_plot(&path) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}

fn fit_and_plot(path: &Path) -> Result<(), Box<dyn Error>> {
    let (x, y) = features_and_target(BufReader::new(File::open(path)?))?;
    let model = LinearRegression::fit(&x, &y)?;
    println!("{model:.5}");
    println!("R² = {:.5} on {} rows", model.score(&x, &y)?, y.len());

    let plot = Plot::fit(&model, &x, &y)?
        .title(path.file_name().unwrap_or_default().to_string_lossy())
        .labels(COLUMNS.map(|column| format!("column {column}")));
    support::plots::save(&plot, "two_features.svg")
}

fn features_and_target(text: impl BufRead) -> Result<(Array2<f64>, Array1<f64>), Box<dyn Error>> {
    let table = support::columns::read(text, &COLUMNS, MAX_ROWS)?;
    let features = table.slice(s![.., ..2]);
    Ok((features.to_owned(), table.column(2).to_owned()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn rows_and_equation(text: &str) -> (usize, String) {
        let (x, y) = features_and_target(text.as_bytes()).unwrap();
        let model = LinearRegression::fit(&x, &y).unwrap();
        (y.len(), format!("{model:.5}"))
    }

    #[test]
    fn the_default_file_gives_the_known_plane() {
        let (rows, equation) = rows_and_equation(&fs::read_to_string(DEFAULT_FILE).unwrap());
        assert_eq!(rows, 442);
        assert_eq!(equation, "y = -0.07443x0 + 0.79519x1 - 27.91815");
    }

    #[test]
    fn rows_after_the_first_thousand_are_left_out() {
        let mut text = String::from("# not a row\n\n");
        for row in 0..1500 {
            let (a, b) = (row % 7, row % 11);
            let target = if row < 1000 { 2 * a - 3 * b + 5 } else { 9999 };
            text += &format!("name 0\t0  {a} {b} {target}\n");
        }
        let (rows, equation) = rows_and_equation(&text);
        assert_eq!(rows, 1000);
        assert_eq!(equation, "y = 2.00000x0 - 3.00000x1 + 5.00000");
    }

    #[test]
    fn a_byte_order_mark_and_latin_1_are_read() {
        let text = b"\xef\xbb\xbf# notes\r\ncaf\xe9 1 2 3 4 5\r\n";
        let (_, y) = features_and_target(&text[..]).unwrap();
        assert_eq!(y.to_vec(), [5.0]);
    }

    #[test]
    fn a_bad_line_is_named() {
        for (line, message) in [
            ("0 1 2 3 4", "line 2 has no column 5"),
            (
                "0 1 2 3 x 5",
                r#"line 2, column 4: "x" is not a finite number"#,
            ),
            (
                "0 1 2 nan 4 5",
                r#"line 2, column 3: "nan" is not a finite number"#,
            ),
        ] {
            let text = format!("0 1 2 3 4 5\n{line}\n");
            let error = features_and_target(text.as_bytes()).unwrap_err();
            assert_eq!(error.to_string(), message);
        }
    }
}
