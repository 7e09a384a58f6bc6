//! A plane through three columns of a text file, plotted in 3-D.
//!
//! `cargo run --features io,plot --example two_features -- [FILE]`
//!
//! Without a file it reads the diabetes data of Efron, Hastie, Johnstone and Tibshirani (2004).

mod support {
    pub mod plots;
}

use std::env;
use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ndarray_ols::LinearRegression;
use ndarray_ols::io::{Dataset, Selection, Table};
use ndarray_ols::plot::Plot;

const DEFAULT_FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/data/diabetes.txt");
/// Columns count from 0.
const FEATURES: [usize; 2] = [3, 4];
const TARGET: usize = 5;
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
    let Dataset { x, y, encoding, .. } = features_and_target(File::open(path)?)?;
    let model = LinearRegression::fit(&x, &y)?;
    println!("{model:.5}");
    println!("R² = {:.5} on {} rows", model.score(&x, &y)?, y.len());

    let mut labels = encoding.feature_names();
    labels.push(encoding.target_name().to_owned());
    let plot = Plot::fit(&model, &x, &y)?
        .title(path.file_name().unwrap_or_default().to_string_lossy())
        .labels(labels);
    support::plots::save(&plot, "two_features.svg")
}

fn features_and_target(text: impl Read) -> ndarray_ols::Result<Dataset> {
    let table = Table::options().max_rows(MAX_ROWS).read_from(text)?;
    table.select(&Selection::target(TARGET).features(FEATURES))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn rows_and_equation(text: &str) -> (usize, String) {
        let Dataset { x, y, .. } = features_and_target(text.as_bytes()).unwrap();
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
    fn a_bad_line_is_named() {
        for (line, message) in [
            ("0 1 2 3 4", "line 2: the table has 6 columns"),
            ("0 1 2 3 x 5", r#"line 2, column 4 ("column4"): "x" is not"#),
            ("0 1 2 nan 4 5", r#"line 2, column 3 ("column3"): "nan" is"#),
        ] {
            let text = format!("0 1 2 3 4 5\n{line}\n");
            let error = features_and_target(text.as_bytes()).unwrap_err();
            assert!(error.to_string().starts_with(message), "{error}");
        }
    }
}
