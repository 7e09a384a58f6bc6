//! Small files that a careless reader gets wrong without a word. The values are R's.

use ndarray_ols::io::{DecimalMark, LineProblem, ReadOptions, Selection, Table};
use ndarray_ols::{Covariance, Error, LinearRegression, Result, Summary};

use crate::common::check::assert_close;

/// The reference values have four digits or more.
const TOLERANCE: f64 = 5e-4;

fn read(options: ReadOptions, name: &str) -> Result<Table> {
    options.read(crate::path("cases/files").join(name).with_extension("csv"))
}

/// The last column on the other numeric ones.
fn fit(options: ReadOptions, name: &str) -> Result<LinearRegression> {
    let table = read(options, name)?;
    table
        .select(&Selection::target(table.names().len() - 1))?
        .fit()
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn files_give_the_right_slope_or_name_their_fault() {
    let plain = Table::options;
    for (name, cause) in [
        ("thousands_comma", "decimal_mark"),
        ("header_short", "row names"),
        ("bom_then_latin1", "not UTF-8"),
    ] {
        assert!(fit(plain(), name).unwrap_err().to_string().contains(cause));
    }
    for (options, name, slope) in [
        (
            plain().decimal_mark(DecimalMark::Comma),
            "thousands_comma",
            43.43447,
        ),
        (plain(), "centre_point", 0.65),
        (plain(), "one_two_three", 2.0),
        (plain(), "unnamed0", 0.882857),
    ] {
        assert_close(fit(options, name).unwrap().coef()[0], slope, TOLERANCE);
    }
    let levels = Selection::target("price").categorical(["condition"]);
    let data = read(plain(), "level_average")
        .unwrap()
        .select(&levels)
        .unwrap();
    assert_close(data.fit().unwrap().coef()[2], 1.610909, TOLERANCE);
    let printed = fit(plain(), "rounded_total").unwrap().to_string();
    assert!(printed.ends_with("(nearly dependent: a, b, total)"));

    let data = read(plain(), "predict_train")
        .unwrap()
        .select(&Selection::target("price"))
        .unwrap();
    let new = data
        .encoding
        .features(&read(plain(), "predict_one_column").unwrap())
        .unwrap();
    assert_close(
        data.fit().unwrap().predict(&new).unwrap()[0],
        148.3,
        TOLERANCE,
    );
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn totals_are_named_and_left_out() {
    for name in [
        "total_all",
        "total_top",
        "total_second_col",
        "total_subtotals",
    ] {
        let Err(Error::Line {
            problem: LineProblem::TotalRow { lines },
            ..
        }) = read(Table::options(), name)
        else {
            panic!("{name} is not refused for its totals");
        };
        let table = read(Table::options().omit_lines(lines), name).unwrap();
        let data = table
            .select(&Selection::target("sales").features(["staff"]))
            .unwrap();
        assert_close(data.fit().unwrap().coef()[0], 0.81, TOLERANCE);
    }
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn robust_errors_and_tests() {
    fn robust(name: &str, selection: Selection, covariance: Option<Covariance>) -> Summary {
        let table = read(Table::options(), name).unwrap();
        let data = table.select(&selection).unwrap();
        let covariance =
            covariance.unwrap_or_else(|| Covariance::clustered(table.text("firm").unwrap()));
        let model = data.fit().unwrap();
        model
            .diagnostics(&data.x, &data.y)
            .unwrap()
            .summary(covariance)
            .unwrap()
    }
    let on_x = || Selection::target("y").features(["x"]);
    let spelled = robust("cluster_spelling", on_x().categorical(["firm"]), None);
    assert_close(spelled.std_errors()[0], 0.017545, TOLERANCE);
    for (covariance, error) in [(Covariance::Hc2, 0.040988), (Covariance::Hc3, 0.054175)] {
        let summary = robust("singleton", on_x().categorical(["site"]), Some(covariance));
        assert_close(summary.std_errors()[0], error, TOLERANCE);
        assert_eq!(
            summary.std_errors().mapv(f64::is_nan).to_vec(),
            [false, false, true, false]
        );
    }
    let panel = robust("panel", on_x().features(["x", "z"]), None);
    assert_close(panel.p_values()[0], 0.1123, TOLERANCE);
    assert_close(panel.conf_int(0.95).unwrap()[(0, 1)], 1.639, TOLERANCE);
}
