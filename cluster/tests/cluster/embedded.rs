//! What the functions mean, in one process.

use std::collections::BTreeSet;

use datafusion::arrow::array::{Array, AsArray, RecordBatch};
use datafusion::arrow::datatypes::Int64Type;
use ndarray_ols::Params;
use ndarray_ols_datafusion::{embedded, models};

use crate::sales::{Row, Sales, Statistics, query};

/// `y = 2a - b/2 + 3 ± 1/2`. The centred columns are orthogonal, with norms 2 and 4 and means 2 and 12.
const PLANE: &str = "(1, 10, 0.5), (3, 10, 3.5), (1, 14, -2.5), (3, 14, 2.5)";

fn plane() -> Statistics {
    Statistics {
        coefficients: vec![Some(2.0), Some(-0.5), Some(3.0)],
        std_errors: vec![Some(0.5), Some(0.25), Some(10.25_f64.sqrt())],
        r_squared: Some(20.0 / 21.0),
        rank: 2,
        n_rows: 4,
    }
}

async fn run(sql: &str) -> RecordBatch {
    query(&embedded().unwrap(), sql).await.unwrap()
}

async fn fits(sql: &str) -> Vec<Option<Statistics>> {
    let batch = run(sql).await;
    (0..batch.num_rows())
        .map(|row| Statistics::at(batch.column(0), row))
        .collect()
}

async fn fit(sql: &str) -> Statistics {
    fits(sql).await.remove(0).unwrap()
}

#[tokio::test]
async fn partitioned_parquet_gives_the_fit_in_memory() {
    Sales::write()
        .check_every_function(&embedded().unwrap())
        .await;
}

#[tokio::test]
async fn any_numeric_type_gives_the_same_fit() {
    for name in [
        "Int8",
        "Int16",
        "Int32",
        "Int64",
        "UInt8",
        "UInt16",
        "UInt32",
        "UInt64",
        "Float16",
        "Float32",
        "Float64",
        "Decimal32(5, 2)",
        "Decimal64(12, 3)",
        "Decimal128(20, 4)",
        "Decimal256(50, 10)",
        "Dictionary(Int32, Int64)",
    ] {
        let features = format!("arrow_cast(a, '{name}'), arrow_cast(b, '{name}')");
        let sql = format!("SELECT ols(y, {features}) FROM (VALUES {PLANE}) t(a, b, y)");
        fit(&sql).await.assert_near(&plane());
    }
}

#[tokio::test]
async fn rows_with_a_null_are_skipped_whatever_else_they_hold() {
    let nan = "CAST('NaN' AS DOUBLE)";
    let rows = format!("(NULL, 1, {nan}), {PLANE}, (7, NULL, 9.0), (8, 9, NULL)");
    for grouping in ["", "GROUP BY a IS NULL OR a IS NOT NULL"] {
        let from = format!("FROM (VALUES {rows}) t(a, b, y) {grouping}");
        fit(&format!("SELECT ols(y, a, b) {from}"))
            .await
            .assert_near(&plane());
    }
    let from = format!("FROM (VALUES {PLANE}, (5, 5, 5.0), (6, 6, 6.0)) t(a, b, y)");
    let weight = "CASE a WHEN 5 THEN NULL WHEN 6 THEN 0 ELSE 1 END";
    fit(&format!("SELECT wls(y, {weight}, a, b) {from}"))
        .await
        .assert_near(&plane());
}

#[tokio::test]
async fn an_empty_group_is_null() {
    let from = format!("FROM (VALUES {PLANE}, (9, 9, NULL)) t(a, b, y)");
    assert_eq!(
        fits(&format!("SELECT ols(y, a, b) {from} WHERE a > 9")).await,
        [None]
    );
    assert_eq!(
        fits(&format!("SELECT wls(y, 0, a, b) {from}")).await,
        [None]
    );

    let select = "SELECT ols(y, a, b), ols(y, a, b)['n_rows'] AS n, ols_model(y, a, b), a = 9 AS g";
    let batch = run(&format!("{select} {from} GROUP BY g ORDER BY g")).await;
    for column in &batch.columns()[..3] {
        assert!(column.is_valid(0) && column.is_null(1));
    }
    assert!(matches!(
        models(batch.column(2)).unwrap()[..],
        [Some(_), None]
    ));
    assert!(
        models(batch.column(0))
            .unwrap_err()
            .to_string()
            .contains("ols_model")
    );
}

#[tokio::test]
async fn what_dependent_columns_leave_undefined_is_null() {
    let expected = Statistics {
        coefficients: vec![None, None, Some(-0.5), Some(3.0)],
        std_errors: vec![None, None, Some(0.25), Some(10.25_f64.sqrt())],
        ..plane()
    };
    let sql = format!("SELECT ols(y, a, a, b) FROM (VALUES {PLANE}) t(a, b, y)");
    fit(&sql).await.assert_near(&expected);
}

#[tokio::test]
async fn filters_and_windows_choose_the_rows() {
    let from = format!("FROM (VALUES {PLANE}, (50, 50, 50.0)) t(a, b, y)");
    for grouping in ["", "GROUP BY a > 0"] {
        let sql = format!("SELECT ols(y, a, b) FILTER (WHERE a < 50) {from} {grouping}");
        fit(&sql).await.assert_near(&plane());
    }
    let window = "OVER (ORDER BY b, a ROWS UNBOUNDED PRECEDING)";
    let growing = fits(&format!(
        "SELECT ols(y, a, b) {window} {from} ORDER BY b, a"
    ))
    .await;
    growing[3].as_ref().unwrap().assert_near(&plane());
    assert_eq!(growing[4].as_ref().unwrap().n_rows, 5);
}

/// Interleaved groups, runs of one group, and the engine's way for nearly distinct keys.
#[tokio::test]
async fn groups_may_come_in_any_order_and_number() {
    let sales = Sales::write();
    let (interleaved, runs) = (|row: &Row| row.time % 49, |row: &Row| row.time / 10_000);
    for (key, of_row) in [
        ("time % 49", interleaved as fn(&Row) -> i64),
        ("time / 10000", runs),
    ] {
        for probe_rows in [100_000, 1] {
            let context = embedded().unwrap();
            for setting in [
                format!("skip_partial_aggregation_probe_rows_threshold = {probe_rows}"),
                "skip_partial_aggregation_probe_ratio_threshold = 0.0".into(),
                "target_partitions = 3".into(),
            ] {
                context
                    .sql(&format!("SET datafusion.execution.{setting}"))
                    .await
                    .unwrap();
            }
            let table = sales.table("*");
            let sql = format!(
                "SELECT wls(y, weight, time, price), {key} AS g FROM {table} GROUP BY g ORDER BY g"
            );
            let batch = query(&context, &sql).await.unwrap();
            let keys: BTreeSet<i64> = sales.rows.iter().map(of_row).collect();
            assert_eq!(batch.num_rows(), keys.len());
            for (index, key) in keys.into_iter().enumerate() {
                let expected = sales.fit(&Params::default(), |row| {
                    f64::from(of_row(row) == key) * row.weight
                });
                Statistics::at(batch.column(0), index)
                    .unwrap()
                    .assert_near(&Statistics::of(&expected));
            }
        }
    }
}

#[tokio::test]
async fn bad_input_is_an_error_that_names_the_cause() {
    let bad = |value| format!("CASE WHEN y > 3 THEN CAST('{value}' AS DOUBLE) ELSE 1 END");
    for (call, cause) in [
        (format!("ols({}, a)", bad("NaN")), "y is NaN"),
        (format!("ols(y, a, {})", bad("inf")), "feature 2 is inf"),
        (format!("wls(y, {}, a)", bad("inf")), "the weight is inf"),
        (format!("wls(y, {}, a)", bad("-1")), "the weight is -1"),
        ("ols(y)".into(), "at least one feature"),
        ("wls(y, a)".into(), "at least one feature"),
        ("ols(y, 'text')".into(), "argument 2 of ols is Utf8"),
        ("ols(DISTINCT y, a)".into(), "DISTINCT"),
    ] {
        for grouping in ["", "GROUP BY b"] {
            let sql = format!("SELECT {call} FROM (VALUES {PLANE}) t(a, b, y) {grouping}");
            let message = query(&embedded().unwrap(), &sql)
                .await
                .unwrap_err()
                .to_string();
            assert!(message.contains(cause), "{sql}: {message}");
        }
    }
}

#[tokio::test]
async fn a_group_that_shows_no_slope_has_none_as_in_regr_slope() {
    let rows = "(0, 4, 1.0), (0, 4, 7.0), (1, 9, 2.0)";
    let sql =
        format!("SELECT ols(y, x), regr_slope(y, x) FROM (VALUES {rows}) t(g, x, y) GROUP BY g");
    let batch = run(&sql).await;
    for group in 0..2 {
        assert!(batch.column(1).is_null(group));
        assert_eq!(
            Statistics::at(batch.column(0), group).unwrap().coefficients,
            [None, None]
        );
    }
}

/// The clock would be constant in `REAL`: each column keeps the rounding of its own type.
#[tokio::test]
async fn the_rounding_of_real_columns_is_not_rank() {
    let rows = "SELECT CAST(sin(value) AS REAL) AS a, CAST(cos(3 * value) AS REAL) AS b, \
        1800000000000 + value AS clock, sin(7 * value) AS y, value % 2 AS g FROM range(20000)";
    for grouping in ["", "GROUP BY g"] {
        let fitted = fit(&format!(
            "SELECT ols(y, a, b, a + b, clock) FROM ({rows}) {grouping}"
        ))
        .await;
        assert_eq!(fitted.rank, 3);
        assert!(fitted.coefficients[0].is_none() && fitted.coefficients[3].is_some());
    }
}

#[tokio::test]
async fn many_groups_spill_under_a_memory_limit() {
    const GROUPS: usize = 100_000;
    for (limit, rows) in [("8M", 4), ("32M", 4), ("16M", 20)] {
        let context = embedded().unwrap();
        for setting in [
            format!("runtime.memory_limit = '{limit}'"),
            "execution.target_partitions = 2".into(),
        ] {
            context
                .sql(&format!("SET datafusion.{setting}"))
                .await
                .unwrap();
        }
        let table = format!(
            "SELECT value % {GROUPS} AS g, value AS x FROM range({})",
            rows * GROUPS
        );
        let fits = format!("SELECT ols(3 * x + g, x) AS fit FROM ({table}) GROUP BY g");
        let sql = format!(
            "SELECT count(*) FROM ({fits}) WHERE fit['n_rows'] = {rows} AND abs(fit['coef'][1] - 3) < 1e-12"
        );
        let batch = query(&context, &sql)
            .await
            .unwrap_or_else(|error| panic!("{limit}: {error}"));
        assert_eq!(
            batch.column(0).as_primitive::<Int64Type>().value(0),
            GROUPS as i64
        );
    }
}
