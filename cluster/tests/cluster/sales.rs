//! Awkward rows in Parquet files, and their fits in memory.

use std::fs::File;
use std::sync::Arc;

use datafusion::arrow::array::{Array, ArrayRef, AsArray, Float64Array, Int64Array, RecordBatch};
use datafusion::arrow::compute::concat_batches;
use datafusion::arrow::datatypes::{Float64Type, Int64Type};
use datafusion::common::Result;
use datafusion::parquet::arrow::ArrowWriter;
use datafusion::prelude::SessionContext;
use ndarray_ols::ndarray::{Array1, Array2};
use ndarray_ols::{LinearRegression, Params};
use tempfile::TempDir;

pub const REGIONS: i64 = 4;
/// Empty files, one of a single row, and some of many batches.
const FILE_ROWS: [usize; 8] = [3000, 0, 1, 20_000, 0, 7, 12_000, 500];
const TOLERANCE: f64 = 1e-10;

#[derive(Clone, Copy)]
pub struct Row {
    pub file: usize,
    pub region: i64,
    /// Milliseconds since 1970, all within minutes of each other.
    pub time: i64,
    /// Constant within each odd file.
    pub price: f64,
    pub weight: f64,
    pub y: Option<f64>,
}

/// A number in `0..1` that follows no pattern in `index`.
fn scrambled(index: usize, stream: u64) -> f64 {
    let mixed = (0..2).fold(index as u64 + (stream << 32), |state, _| {
        (state ^ (state >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    });
    (mixed >> 11) as f64 / (1_u64 << 53) as f64
}

impl Row {
    fn new(index: usize, file: usize) -> Self {
        let region = (scrambled(index, 1) * REGIONS as f64) as i64;
        let price = 10.0 * scrambled(if file % 2 == 1 { file } else { index }, 2);
        let y = 5.0 + 1e-4 * index as f64 - (1 + region) as f64 * price + scrambled(index, 3);
        Self {
            file,
            region,
            time: 1_800_000_000_000 + 3 * index as i64,
            price,
            weight: (index % 5) as f64 / 2.0,
            y: (index % 97 != 1).then_some(y),
        }
    }
}

pub struct Sales {
    pub rows: Vec<Row>,
    pub folder: TempDir,
}

impl Sales {
    pub fn write() -> Self {
        let files = FILE_ROWS
            .iter()
            .enumerate()
            .flat_map(|(file, &rows)| vec![file; rows]);
        let sales = Self {
            rows: files
                .enumerate()
                .map(|(index, file)| Row::new(index, file))
                .collect(),
            folder: tempfile::tempdir().unwrap(),
        };
        (0..FILE_ROWS.len()).for_each(|file| sales.write_file(file));
        sales
    }

    fn write_file(&self, file: usize) {
        let rows = || self.rows.iter().filter(|row| row.file == file);
        let whole =
            |of: fn(&Row) -> i64| Arc::new(rows().map(of).collect::<Int64Array>()) as ArrayRef;
        let real = |of: fn(&Row) -> Option<f64>| {
            Arc::new(rows().map(of).collect::<Float64Array>()) as ArrayRef
        };
        let batch = RecordBatch::try_from_iter_with_nullable([
            ("region", whole(|row| row.region), false),
            ("time", whole(|row| row.time), false),
            ("price", real(|row| Some(row.price)), false),
            ("weight", real(|row| Some(row.weight)), false),
            ("y", real(|row| row.y), true),
        ])
        .unwrap();
        let out = File::create(self.folder.path().join(format!("{file}.parquet"))).unwrap();
        let mut writer = ArrowWriter::try_new(out, batch.schema(), None).unwrap();
        writer.write(&batch).unwrap();
        writer.close().unwrap();
    }

    /// The files whose names match `glob`, as SQL.
    pub fn table(&self, glob: &str) -> String {
        format!("'{}/{glob}.parquet'", self.folder.path().display())
    }

    /// The fit of `y` on `time` and `price` for the rows that have a weight and a `y`.
    pub fn fit(&self, params: &Params, weight: impl Fn(&Row) -> f64) -> LinearRegression {
        let rows: Vec<_> = self.rows.iter().filter(|row| row.y.is_some()).collect();
        let x = Array2::from_shape_fn((rows.len(), 2), |(i, j)| {
            [rows[i].time as f64, rows[i].price][j]
        });
        let y: Array1<f64> = rows.iter().flat_map(|row| row.y).collect();
        let weights: Array1<f64> = rows.into_iter().map(weight).collect();
        params.fit_weighted(&x, &y, &weights).unwrap()
    }

    /// Runs every function, with and without groups, beside the fits in memory.
    pub async fn check_every_function(&self, context: &SessionContext) {
        let table = self.table("*");
        for (name, is_weighted, has_intercept) in [
            ("ols", false, true),
            ("wls", true, true),
            ("ols_no_intercept", false, false),
            ("wls_no_intercept", true, false),
        ] {
            let params = Params::default().fit_intercept(has_intercept);
            let weight = |row: &Row| if is_weighted { row.weight } else { 1.0 };
            let arguments = if is_weighted {
                "y, weight, time, price"
            } else {
                "y, time, price"
            };
            let select =
                format!("SELECT {name}({arguments}), {name}_model({arguments}) FROM {table}");

            let whole = query(context, &select).await.unwrap();
            assert_is_both(&whole, 0, &self.fit(&params, weight));
            let grouped = format!("{select} GROUP BY region ORDER BY region");
            let groups = query(context, &grouped).await.unwrap();
            assert_eq!(groups.num_rows(), REGIONS as usize);
            for region in 0..REGIONS {
                let expected =
                    self.fit(&params, |row| f64::from(row.region == region) * weight(row));
                assert_is_both(&groups, region as usize, &expected);
            }
        }
    }
}

pub async fn query(context: &SessionContext, sql: &str) -> Result<RecordBatch> {
    let batches = context.sql(sql).await?.collect().await?;
    Ok(concat_batches(&batches[0].schema(), &batches)?)
}

/// One cell of the column of an `ols` call.
#[derive(Debug, PartialEq)]
pub struct Statistics {
    /// The slopes, then the intercept.
    pub coefficients: Vec<Option<f64>>,
    pub std_errors: Vec<Option<f64>>,
    pub r_squared: Option<f64>,
    pub rank: i64,
    pub n_rows: i64,
}

impl Statistics {
    pub fn at(column: &dyn Array, row: usize) -> Option<Self> {
        let field = |name| column.as_struct().column_by_name(name).unwrap();
        let reals = |array: &ArrayRef| {
            array
                .as_primitive::<Float64Type>()
                .iter()
                .collect::<Vec<_>>()
        };
        let whole = |name| field(name).as_primitive::<Int64Type>().value(row);
        let joined = |slopes, intercept| {
            let mut values = reals(&field(slopes).as_list::<i32>().value(row));
            values.push(reals(field(intercept))[row]);
            values
        };
        column.is_valid(row).then(|| Self {
            coefficients: joined("coef", "intercept"),
            std_errors: joined("std_errors", "intercept_std_error"),
            r_squared: reals(field("r_squared"))[row],
            rank: whole("rank"),
            n_rows: whole("n_rows"),
        })
    }

    pub fn of(model: &LinearRegression) -> Self {
        let summary = model.summary().unwrap();
        let defined = |value: f64| (!value.is_nan()).then_some(value);
        let mut std_errors: Vec<_> = summary.std_errors().iter().copied().map(defined).collect();
        std_errors.resize(model.n_features() + 1, None);
        let identified = |(&value, &is_identified): (&f64, &bool)| is_identified.then_some(value);
        let mut coefficients: Vec<_> = summary
            .coef()
            .iter()
            .zip(summary.is_identified())
            .map(identified)
            .collect();
        coefficients.resize(model.n_features() + 1, Some(0.0));
        Self {
            coefficients,
            std_errors,
            r_squared: defined(summary.r_squared()),
            rank: model.rank() as i64,
            n_rows: summary.n_obs() as i64,
        }
    }

    #[track_caller]
    pub fn assert_near(&self, expected: &Self) {
        let reals = |of: &Self| {
            let coefficients = of.coefficients.iter().copied();
            coefficients
                .chain(of.std_errors.clone())
                .chain([of.r_squared])
                .collect::<Vec<_>>()
        };
        let is_near = |pair: (Option<f64>, Option<f64>)| match pair {
            (Some(got), Some(want)) => (got - want).abs() <= TOLERANCE * want.abs(),
            (got, want) => got == want,
        };
        let counts = |of: &Self| (of.coefficients.len(), of.rank, of.n_rows);
        assert!(
            counts(self) == counts(expected)
                && reals(self).into_iter().zip(reals(expected)).all(is_near),
            "{self:?}\nshould be\n{expected:?}"
        );
    }
}

/// The first column holds statistics and the second a model.
#[track_caller]
fn assert_is_both(batch: &RecordBatch, row: usize, expected: &LinearRegression) {
    let expected = Statistics::of(expected);
    Statistics::at(batch.column(0), row)
        .unwrap()
        .assert_near(&expected);
    let models = ndarray_ols_datafusion::models(batch.column(1)).unwrap();
    Statistics::of(models[row].as_ref().unwrap()).assert_near(&expected);
}
