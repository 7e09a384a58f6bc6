//! Records that are changed and then given the right checksum, so that only the checks guard them.

use ndarray::{Array1, Array2, array, s};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::check::Checked;
use super::object::Object;
use crate::{Accumulator, Covariance, LinearRegression, MultiRegression, Params};

const TRIALS: usize = 4000;

/// A dependent column, an independent one and a constant one: every list of a basis has entries.
fn rows() -> (Array2<f64>, Array1<f64>) {
    let x = Array2::from_shape_fn((9, 4), |(i, j)| [i, 2 * i, i * i % 7, 5][j] as f64);
    (x, array![1.0, 4.0, 2.0, 8.0, 5.0, 7.0, 9.0, 3.0, 6.0])
}

fn payload<T: Object>(object: &T) -> Value {
    serde_json::to_value(object.to_record().unwrap()).unwrap()
}

/// `None` if the payload does not even have a record's types.
fn reseal<T: Object>(payload: Value) -> Option<Checked<T>> {
    Some(T::from_record(serde_json::from_value(payload).ok()?))
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => (items.iter().enumerate())
            .for_each(|(index, item)| pointers(item, format!("{here}/{index}"), all)),
        Value::Object(fields) => {
            (fields.iter()).for_each(|(key, field)| pointers(field, format!("{here}/{key}"), all))
        }
        _ => {}
    }
    all.push(here);
}

fn mutate(payload: &mut Value, rng: &mut ChaCha8Rng) {
    const FLOATS: [&str; 14] = [
        "0",
        "-1",
        "3",
        "0.5",
        "NaN",
        "inf",
        "-inf",
        "1e308",
        "1e139",
        "1e-139",
        "1e-300",
        "5e-324",
        "1.0715086071862673e301",
        "9.332636185032189e-302",
    ];
    const COUNTS: [u64; 9] = [0, 1, 2, 3, 4, 5, 16_384, 1 << 53, u64::MAX];
    let mut all = Vec::new();
    pointers(payload, String::new(), &mut all);
    match payload.pointer_mut(all.choose(rng).unwrap()).unwrap() {
        Value::Bool(flag) => *flag ^= true,
        Value::Number(count) => *count = (*COUNTS.choose(rng).unwrap()).into(),
        Value::String(text) => *text = (*FLOATS.choose(rng).unwrap()).into(),
        Value::Array(items) if !items.is_empty() => {
            let index = rng.random_range(0..items.len());
            match rng.random_range(0..4) {
                0 => drop(items.remove(index)),
                1 => items.push(items[index].clone()),
                2 => items.swap(0, index),
                _ => items.clear(),
            }
        }
        Value::Array(items) => items.push(json!(0)),
        other => *other = Value::Null,
    }
}

/// Every mutant is refused, or else is an object that `exercise` accepts.
fn check_mutants<T: Object>(object: &T, exercise: impl Fn(&T)) {
    let (original, mut rng) = (payload(object), ChaCha8Rng::seed_from_u64(1));
    let (mut refused, mut loaded) = (0, 0);
    for _ in 0..TRIALS {
        let mut mutant = original.clone();
        (0..rng.random_range(1..=3)).for_each(|_| mutate(&mut mutant, &mut rng));
        match reseal(mutant) {
            Some(Ok(object)) => {
                exercise(&object);
                loaded += 1;
            }
            Some(Err(_)) => refused += 1,
            None => {}
        }
    }
    assert!(
        refused.min(loaded) > TRIALS / 20,
        "{refused} refused, {loaded} loaded"
    );
}

/// The numbers may be nonsense, and calls may fail, but shapes agree and nothing panics.
fn exercise(model: &LinearRegression) {
    let ((x, y), features) = (rows(), model.n_features());
    assert!(model.rank() <= features && model.coef().iter().all(|slope| slope.is_finite()));
    assert!(!format!("{model} {} {}", model.report(), model.rss()).is_empty());
    assert!(model.predict(&x).iter().all(|all| all.len() == y.len()));
    drop(model.prediction_intervals(&x, 0.95));
    if let Ok(summary) = model.summary() {
        assert!(summary.df_resid() <= summary.n_obs() && !summary.to_string().is_empty());
        assert!(summary.covariance().unwrap().nrows() >= features);
    }
    if let Ok(diagnostics) = model.diagnostics(&x, &y) {
        assert_eq!(diagnostics.cooks_distance().len(), y.len());
        drop(diagnostics.summary(Covariance::Hc3));
    }
}

fn settings() -> [Params; 4] {
    let plain = Params::default;
    [
        plain().feature_names(["a", "b", "c", "d"]),
        plain().fit_intercept(false),
        plain().ridge(2.0),
        plain().positive(true),
    ]
}

#[test]
fn mutant_models_are_refused_or_safe_to_use() {
    let (x, y) = rows();
    for params in settings() {
        check_mutants(&params.fit(&x, &y).unwrap(), exercise);
    }
    let wide = LinearRegression::fit(&x.slice(s![..2, ..]), &y.slice(s![..2]));
    check_mutants(&wide.unwrap(), exercise);
    let many = Params::default().fit_multi(&x, &x.slice(s![.., 1..3]));
    check_mutants(&many.unwrap(), |many: &MultiRegression| {
        assert_eq!(many.coef().nrows(), many.models().len());
        many.models().iter().for_each(exercise);
    });
}

#[test]
fn mutant_accumulators_are_refused_or_safe_to_use() {
    let (x, y) = rows();
    for params in settings() {
        let mut original = params.accumulator(x.ncols());
        original.update(&x, &y).unwrap();
        check_mutants(&original, |mutant: &Accumulator| {
            mutant.fit().iter().for_each(exercise);
            let mut both = original.clone();
            if both.merge(mutant).is_ok() {
                assert_eq!(both.n_rows(), y.len() + mutant.n_rows());
                both.fit().iter().for_each(exercise);
            }
        });
    }
}

#[test]
fn a_broken_rule_is_named() {
    let (x, y) = rows();
    let original = payload(&LinearRegression::fit(&x, &y).unwrap());
    for (pointer, value, rule) in [
        ("/frame/rows", json!(0), "number of rows"),
        ("/frame/rows", json!(2), "rows and features allow"),
        ("/frame/weight", json!("0"), "total weight"),
        ("/frame/columns/0/scale", json!("3"), "power of two"),
        ("/norms/0", json!("-1"), "zero or more"),
        ("/df_resid", json!(7), "degrees of freedom"),
        ("/rank", json!(1), "number of independent features"),
        ("/basis/columns", json!([2, 0]), "rising order"),
        ("/basis/dropped", json!([4]), "in range"),
        ("/basis/dropped", json!([2]), "in terms of independent"),
        ("/basis/triangle/0", json!("0"), "invertible"),
        ("/basis/terms", json!([]), "as many entries"),
        ("/targets/0/equation/slopes/0", json!("inf"), "float type"),
        (
            "/targets/0/equation/anchors",
            json!([]),
            "an anchor for each",
        ),
        ("/targets/0/rss", json!("-1"), "not be negative"),
    ] {
        let mut mutant = original.clone();
        *mutant["solutions"][0].pointer_mut(pointer).unwrap() = value;
        let error = reseal::<LinearRegression>(mutant).unwrap().unwrap_err();
        assert!(error.to_string().contains(rule), "{pointer}: {error}");
    }
}
