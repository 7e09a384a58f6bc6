//! The table of benchmark cells, each with its speed goal.

use super::data::Kind;

/// Rows and columns.
pub type Shape = (usize, usize);

const TINY: Shape = (100, 3);
/// The shape of the Boston house prices.
const SMALL: Shape = (506, 13);
/// The shape of the California house prices.
const MEDIUM: Shape = (20_640, 8);
const ONE_FEATURE: Shape = (10_000_000, 1);
/// The least of the three large shapes on which every variant of the input is timed.
pub const NARROW: Shape = (2_000_000, 10);
const MIDDLE: Shape = (1_000_000, 50);
const WIDE: Shape = (200_000, 200);
const VERY_WIDE: Shape = (20_000, 1_000);
const UNDERDETERMINED: Shape = (200, 20_000);
/// For calls on which a peer takes many times as long as on a plain fit.
const MODEST: Shape = (200_000, 50);
const SERIES: Shape = (1_000_000, 5);
const DATA_FRAME: Shape = (1_000_000, 10);

/// One row in this many has a missing value.
pub const GAP_PERIOD: usize = 100;
pub const CHUNK_ROWS: usize = 10_000;
pub const TARGETS: usize = 20;
/// About a year of trading days.
pub const WINDOW_ROWS: usize = 250;
pub const FOLDS: usize = 10;
/// Large enough that an answer without the penalty is seen to be wrong.
pub const RIDGE_ALPHA: f64 = 100.0;
pub const RIDGE_ALPHAS: [f64; 10] = [1e-4, 1e-3, 1e-2, 0.1, 1.0, 10.0, 1e2, 1e3, 1e4, 1e5];

/// The call that a cell times.
#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    Fit,
    /// A fit of `Columns`.
    FitColumns,
    /// A fit of `Vec<Vec<_>>`.
    FitRows,
    /// A fit that skips missing values.
    FitGaps,
    Predict,
    PredictOne,
    /// `predict` on an array of one row.
    PredictRow,
    Score,
    /// A fit, its summary, its F test and its confidence limits.
    FitSummary,
    /// HC3 standard errors and the leverages, from a fitted model and its rows.
    Hc3Leverage,
    /// An accumulator fed `CHUNK_ROWS` at a time, then its fit.
    StreamChunks,
    /// An accumulator fed row by row, then its fit.
    StreamRows,
    FitMulti,
    FitRolling,
    CrossValidate,
    Ridge,
    FitRidgeCv,
    Positive,
}

impl Operation {
    /// The word for this call in the name of a cell.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fit => "fit",
            Self::FitColumns => "fit_columns",
            Self::FitRows => "fit_rows",
            Self::FitGaps => "fit_gaps",
            Self::Predict => "predict",
            Self::PredictOne => "predict_one",
            Self::PredictRow => "predict_row",
            Self::Score => "score",
            Self::FitSummary => "fit_summary",
            Self::Hc3Leverage => "hc3_leverage",
            Self::StreamChunks => "stream_chunks",
            Self::StreamRows => "stream_rows",
            Self::FitMulti => "fit_multi",
            Self::FitRolling => "fit_rolling",
            Self::CrossValidate => "cross_validate",
            Self::Ridge => "ridge",
            Self::FitRidgeCv => "fit_ridge_cv",
            Self::Positive => "positive",
        }
    }
}

/// How the generated rows are handed over.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Row-major `f64` without weights.
    Plain,
    ColumnMajor,
    Weighted,
    F32,
}

impl Form {
    /// The word for this form in the name of a cell.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::ColumnMajor => "column-major",
            Self::Weighted => "weighted",
            Self::F32 => "f32",
        }
    }
}

/// What a cell must reach in the peer comparison.
#[derive(Clone, Copy)]
pub enum Goal {
    /// This many times the speed of the fastest peer that gets the answer right.
    FastestPeer(f64),
    /// This many times the speed of the named peer.
    Peer(&'static str, f64),
}

/// One call on one data set.
#[derive(Clone, Copy)]
pub struct Cell {
    pub operation: Operation,
    pub shape: Shape,
    pub kind: Kind,
    pub form: Form,
    pub goal: Goal,
}

impl Cell {
    fn new(operation: Operation, shape: Shape) -> Self {
        Self {
            operation,
            shape,
            kind: Kind::Typical,
            form: Form::Plain,
            goal: Goal::FastestPeer(2.0),
        }
    }

    fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    fn form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    fn goal(self, goal: Goal) -> Self {
        Self { goal, ..self }
    }

    /// A name such as `fit/506x13` or `fit/weighted/1Mx50`.
    pub fn name(&self) -> String {
        let shape = format!("{}x{}", abbreviate(self.shape.0), abbreviate(self.shape.1));
        let parts = [
            Some(self.operation.name()),
            (self.kind != Kind::Typical).then(|| self.kind.name()),
            (self.form != Form::Plain).then(|| self.form.name()),
            Some(&shape),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("/")
    }
}

fn abbreviate(count: usize) -> String {
    [(1_000_000, "M"), (1_000, "k")]
        .into_iter()
        .find(|&(unit, _)| count.is_multiple_of(unit))
        .map_or_else(
            || count.to_string(),
            |(unit, suffix)| format!("{}{suffix}", count / unit),
        )
}

/// Every cell, in the order of the published table. A call with two goals is two adjacent cells.
pub fn all() -> Vec<Cell> {
    let every_shape = [SMALL, MEDIUM, ONE_FEATURE, NARROW, MIDDLE, WIDE, VERY_WIDE];
    let fit = |shape| Cell::new(Operation::Fit, shape);
    let large_fits = [NARROW, MIDDLE, WIDE].map(fit);
    // Where this crate does more than its peers (f64 sums of f32 data, refinement), level is enough.
    let level = Goal::FastestPeer(1.0);
    // The least calls are all overhead, of which linfa has next to none.
    let level_with_linfa = Goal::Peer("linfa", 1.0);

    let mut cells = vec![fit(TINY).goal(level_with_linfa)];
    cells.extend(every_shape.map(fit));
    cells.extend(large_fits.map(|cell| cell.form(Form::ColumnMajor)));
    cells.extend(large_fits.map(|cell| cell.form(Form::Weighted)));
    cells.extend(large_fits.map(|cell| cell.kind(Kind::OneHot)));
    cells.push(fit(UNDERDETERMINED));
    cells.extend(large_fits.map(|cell| cell.form(Form::F32).goal(level)));
    cells.extend(large_fits.map(|cell| cell.kind(Kind::Collinear).goal(level)));
    cells.extend(large_fits.map(|cell| cell.kind(Kind::IllConditioned).goal(level)));
    cells.extend(large_fits.map(|cell| cell.kind(Kind::NoiseFree).goal(level)));
    cells.extend(every_shape.map(|shape| Cell::new(Operation::Predict, shape)));
    cells.push(Cell::new(Operation::Predict, NARROW).kind(Kind::FarOff));
    for operation in [Operation::PredictRow, Operation::PredictOne] {
        cells.push(Cell::new(operation, SMALL).goal(level_with_linfa));
    }
    cells.extend(every_shape.map(|shape| Cell::new(Operation::Score, shape)));
    for (operation, ratio) in [(Operation::FitSummary, 20.0), (Operation::Hc3Leverage, 5.0)] {
        let goal = Goal::Peer("statsmodels", ratio);
        cells.extend([SMALL, MIDDLE].map(|shape| Cell::new(operation, shape).goal(goal)));
    }
    cells.extend(extensions());
    cells
}

/// Other inputs, streams, many targets, windows, folds and constrained fits.
fn extensions() -> Vec<Cell> {
    let large = [NARROW, MIDDLE, WIDE];
    let own_fit = |ratio| Goal::Peer("our fit", ratio);
    let sklearn = Goal::Peer("scikit-learn", 2.0);
    let fastest = Goal::FastestPeer(2.0);
    let table: [(Operation, &[Shape], Goal); 12] = [
        (
            Operation::FitColumns,
            &[DATA_FRAME, MODEST],
            own_fit(1.0 / 1.2),
        ),
        (Operation::FitRows, &[DATA_FRAME, MODEST], own_fit(0.5)),
        (
            Operation::FitGaps,
            &[DATA_FRAME, MODEST],
            own_fit(1.0 / 3.0),
        ),
        (Operation::StreamChunks, &large, own_fit(0.7)),
        (Operation::StreamRows, &[NARROW, MODEST], fastest),
        (Operation::FitMulti, &[MODEST], fastest),
        (
            Operation::FitRolling,
            &[SERIES],
            Goal::Peer("statsmodels", 20.0),
        ),
        (
            Operation::FitRolling,
            &[SERIES],
            Goal::Peer("polars-ols", 1.0),
        ),
        (Operation::CrossValidate, &large, own_fit(1.0 / 3.0)),
        (Operation::Ridge, &large, sklearn),
        (Operation::FitRidgeCv, &[MEDIUM, MODEST], sklearn),
        (Operation::Positive, &[MEDIUM, MODEST], sklearn),
    ];
    table
        .into_iter()
        .flat_map(|(operation, shapes, goal)| {
            shapes
                .iter()
                .map(move |&shape| Cell::new(operation, shape).goal(goal))
        })
        .collect()
}
