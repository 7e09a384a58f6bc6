//! Criterion benches of fits, predictions and inference, on the cells of the peer comparison.
//!
//! ```text
//! cargo bench                                                 # the quick set
//! OLS_BENCH_ALL=1 cargo bench --bench regression              # every cell
//! OLS_BENCH_ALL=1 cargo bench --bench regression -- weighted  # those whose name matches
//! ```

#[expect(dead_code, reason = "only the peer comparison reads the goals")]
mod common;

use std::cell::LazyCell;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Bencher, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ndarray_ols::ndarray::{Array1, Array2, ShapeBuilder, s};
use ndarray_ols::{Covariance, LinearRegression};

use common::cells::{
    self, Cell, FOLDS, Form, NARROW, Operation, RIDGE_ALPHA, RIDGE_ALPHAS, TARGETS, WINDOW_ROWS,
};
use common::data::{self, Kind};
use common::{inputs, streams};

/// Criterion's least; a large fit is steady enough with these.
const SAMPLES: usize = 10;
/// Enough to start the thread pool and fill the caches.
const WARM_UP: Duration = Duration::from_millis(300);
/// Keeps the quick set under half a minute.
const MEASUREMENT: Duration = Duration::from_secs(1);
/// Data of up to this many values is generated and fitted in milliseconds.
const QUICK_VALUES: usize = 1_000_000;

/// The small cells, and one shape that is too large for the caches.
fn is_quick(cell: &Cell) -> bool {
    let (rows, columns) = cell.shape;
    let is_plain = cell.kind == Kind::Typical && cell.form == Form::Plain;
    is_plain && (rows * columns <= QUICK_VALUES || cell.shape == NARROW)
}

type Routine = Box<dyn Fn(&mut Bencher)>;

/// Takes ownership of a call and its data, and times the call whenever criterion asks.
fn routine<T>(call: impl Fn() -> T + 'static) -> Routine {
    Box::new(move |bencher| bencher.iter(&call))
}

fn prepare(cell: &Cell) -> Routine {
    let mut x = Array2::zeros(cell.shape.set_f(cell.form == Form::ColumnMajor));
    let mut y = Array1::zeros(x.nrows());
    data::fill_rows(cell.kind, x.view_mut(), y.view_mut());
    if cell.operation == Operation::FitMulti {
        let mut ys = Array2::zeros((x.nrows(), TARGETS));
        data::fill_targets(x.view(), ys.view_mut());
        let params = LinearRegression::builder();
        return routine(move || params.fit_multi(black_box(&x), &ys).unwrap());
    }
    let weights = (cell.form == Form::Weighted).then(|| {
        let mut weights = Array1::zeros(x.nrows());
        data::fill_weights(weights.view_mut());
        weights
    });
    if cell.form == Form::F32 {
        let narrow = |value| value as f32;
        bind(cell.operation, x.mapv(narrow), y.mapv(narrow), None)
    } else {
        bind(cell.operation, x, y, weights)
    }
}

fn bind<F: ndarray_ols::Float + From<f32>>(
    operation: Operation,
    x: Array2<F>,
    y: Array1<F>,
    weights: Option<Array1<F>>,
) -> Routine {
    let params = match operation {
        Operation::Ridge => LinearRegression::builder().ridge(RIDGE_ALPHA),
        Operation::Positive => LinearRegression::builder().positive(true),
        _ => LinearRegression::builder(),
    };
    let fit = move |x: &Array2<F>, y: &Array1<F>| match &weights {
        Some(weights) => params.fit_weighted(x, y, weights).unwrap(),
        None => params.fit(x, y).unwrap(),
    };
    let model = fit(&x, &y);
    let params = model.get_params().clone();
    match operation {
        Operation::Fit | Operation::Ridge | Operation::Positive => {
            routine(move || fit(black_box(&x), &y))
        }
        Operation::FitColumns => {
            let columns = inputs::columns(&x);
            routine(move || inputs::fit_columns(black_box(&columns), &y).unwrap())
        }
        Operation::FitRows => {
            let rows = inputs::rows(&x);
            routine(move || params.fit(black_box(&rows), &y).unwrap())
        }
        Operation::FitGaps => {
            let (x, params) = (inputs::with_gaps(&x), params.skip_missing(true));
            routine(move || params.fit(black_box(&x), &y).unwrap())
        }
        Operation::StreamChunks => {
            routine(move || streams::fit_by_chunks(black_box(&x), &y).unwrap())
        }
        Operation::StreamRows => routine(move || streams::fit_by_rows(black_box(&x), &y).unwrap()),
        Operation::FitMulti => unreachable!("`prepare` binds the call with many targets"),
        Operation::FitRolling => {
            routine(move || params.fit_rolling(black_box(&x), &y, WINDOW_ROWS).unwrap())
        }
        Operation::CrossValidate => {
            routine(move || params.cross_validate(black_box(&x), &y, FOLDS).unwrap())
        }
        Operation::FitRidgeCv => routine(move || {
            params
                .fit_ridge_cv(black_box(&x), &y, &RIDGE_ALPHAS, FOLDS)
                .unwrap()
        }),
        Operation::Predict => routine(move || model.predict(black_box(&x)).unwrap()),
        Operation::Score => routine(move || model.score(black_box(&x), &y).unwrap()),
        Operation::FitSummary => routine(move || {
            let summary = fit(black_box(&x), &y).summary().unwrap();
            (summary.f_test(), summary.conf_int(0.95).unwrap(), summary)
        }),
        Operation::Hc3Leverage => routine(move || {
            let diagnostics = model.diagnostics(black_box(&x), &y).unwrap();
            diagnostics.summary(Covariance::Hc3).unwrap()
        }),
        Operation::PredictRow => {
            let row = x.slice(s![..1, ..]).to_owned();
            routine(move || model.predict(black_box(&row)).unwrap())
        }
        Operation::PredictOne => {
            let row = x.row(0).to_vec();
            routine(move || model.predict_one(black_box(&row)).unwrap())
        }
    }
}

fn bench_cells(criterion: &mut Criterion) {
    let wants_all = std::env::var_os("OLS_BENCH_ALL").is_some_and(|value| value == "1");
    let mut group = criterion.benchmark_group("ols");
    group.sampling_mode(SamplingMode::Flat);
    let mut cells = cells::all();
    cells.dedup_by_key(|cell| cell.name());
    for cell in cells.iter().filter(|cell| wants_all || is_quick(cell)) {
        let rows = if matches!(
            cell.operation,
            Operation::PredictOne | Operation::PredictRow
        ) {
            1
        } else {
            cell.shape.0
        };
        group.throughput(Throughput::Elements(rows as u64));
        // Lazy, so that a cell which the command line filters out generates no data.
        let routine = LazyCell::new(|| prepare(cell));
        group.bench_function(cell.name(), |bencher| routine(bencher));
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(SAMPLES)
        .warm_up_time(WARM_UP)
        .measurement_time(MEASUREMENT);
    targets = bench_cells
}
criterion_main!(benches);
