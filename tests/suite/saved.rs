//! Saving and loading, through a self-describing format and a positional one.

use std::fmt::Debug;
use std::path::Path;

use ndarray::{Array1, Array2, array, s};
use ndarray_ols::{Accumulator, Error, LinearRegression, MultiRegression, Params, Solver};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::check::{assert_close, bits};
use crate::common::generate::Generator;
use crate::common::problem::{Problem, Real};

trait Saved: Serialize + DeserializeOwned + Debug {}
impl<T: Serialize + DeserializeOwned + Debug> Saved for T {}

fn text(object: &impl Saved) -> String {
    serde_json::to_string(object).unwrap()
}

fn binary(object: &impl Saved) -> Vec<u8> {
    postcard::to_stdvec(object).unwrap()
}

fn round_trips<T: Saved>(object: &T) -> [T; 2] {
    [
        serde_json::from_str(&text(object)).unwrap(),
        postcard::from_bytes(&binary(object)).unwrap(),
    ]
}

fn refusal<T: Saved>(text: &str) -> String {
    serde_json::from_str::<T>(text).unwrap_err().to_string()
}

/// All that a model tells its user. `Debug` spells out every bit of a float, and NaN equals NaN.
fn behaviour<F: Real>(model: &LinearRegression<F>, x: &Array2<F>) -> String {
    let summary = model.summary().map(|summary| {
        let measures = [summary.r_squared(), summary.aic(), summary.f_test().p_value];
        (summary.to_string(), summary.std_errors().to_vec(), measures)
    });
    let predictions = model.predict(x).map(|all| all.to_vec());
    format!(
        "{model} {model:?} {:?} {summary:?} {predictions:?}",
        bits(model)
    )
}

/// Ordinary, weighted, dependent, ill-conditioned, wide, degenerate and extreme rows.
fn problems(seed: u64) -> Vec<Problem> {
    let mut random = Generator::new(seed);
    let easy = random.easy(30, 3);
    let designs = [
        random.indicators(30, 4),
        random.conditioned(30, 4, 1e9),
        random.matrix(30, 2) + 1e9,
        random.matrix(4, 9),
        random.matrix(6, 2).dot(&random.matrix(2, 12)),
        random.matrix(1, 1),
        Array2::ones((5, 2)),
        Array2::zeros((5, 0)),
    ];
    let mut all = Vec::from(designs.map(|x| random.target_for(x, 0.1)));
    for _ in 0..8 {
        let [of_y, of_weights] = [(); 2].map(|()| random.magnitude(-300.0..=300.0));
        let units = Array1::from_shape_fn(3, |_| random.magnitude(-300.0..=300.0));
        let weights = random.weights(30, 4.0) * of_weights;
        all.push(Problem::new(&easy.x * &units, &easy.y * of_y).weighted(weights));
    }
    all.push(Problem::new(easy.x.clone(), Array1::ones(30)));
    all.push(easy.clone().weighted(random.weights(30, 100.0)));
    all.push(easy);
    all
}

fn settings() -> [Params; 7] {
    let plain = Params::default;
    [
        plain(),
        plain().fit_intercept(false).n_jobs(1),
        plain().solver(Solver::Qr).normalize(true),
        plain().solver(Solver::Cholesky).copy_x(false),
        plain().ridge(0.1),
        plain().positive(true),
        plain().ridge(3.0).positive(true).fit_intercept(false),
    ]
}

/// Round-trips the fit and the accumulator of `problem`, and counts those that could be fitted.
fn check_round_trips<F: Real>(params: &Params, problem: &Problem) -> usize {
    let (x, y) = (problem.x.mapv(F::from_f64), problem.y.mapv(F::from_f64));
    let weights = problem.weights.clone().unwrap_or(Array1::ones(y.len()));
    let weights = weights.mapv(F::from_f64);
    let mut fitted = 0;
    if let Ok(model) = params.fit_weighted(&x, &y, &weights) {
        for loaded in round_trips(&model) {
            assert_eq!(behaviour(&loaded, &x), behaviour(&model, &x));
            assert_eq!(loaded, model);
        }
        fitted += 1;
    }
    let mut accumulator = params.accumulator(x.ncols());
    if accumulator.update_weighted(&x, &y, &weights).is_ok() {
        let outcome = |of: &Accumulator<F>| of.fit().map(|model| behaviour(&model, &x));
        for loaded in round_trips(&accumulator) {
            assert_eq!(
                format!("{:?}", outcome(&loaded)),
                format!("{:?}", outcome(&accumulator))
            );
        }
        fitted += usize::from(accumulator.fit().is_ok());
    }
    fitted
}

#[test]
fn every_kind_of_fit_survives() {
    for params in settings() {
        let all: Vec<Problem> = (0..5).flat_map(problems).collect();
        let both = |problem| {
            check_round_trips::<f64>(&params, problem) + check_round_trips::<f32>(&params, problem)
        };
        // Some settings refuse some problems, and the extreme ones do not fit `f32`.
        assert!(
            all.iter().map(both).sum::<usize>() > all.len(),
            "{params:?}"
        );
    }
}

#[test]
fn settings_survive_even_out_of_range() {
    let odd = Params::default()
        .ridge(f64::INFINITY)
        .n_jobs(0)
        .feature_names(["größe", "\"\n", ""]);
    for params in settings().into_iter().chain([odd]) {
        assert_eq!(round_trips(&params), [params.clone(), params]);
    }
    for loaded in round_trips(&Params::default().ridge(-f64::NAN)) {
        assert!(loaded.get_ridge().is_nan());
    }
}

#[test]
fn json_leaves_no_float_to_its_parser() {
    fn has_float(value: &Value) -> bool {
        match value {
            Value::Array(items) => items.iter().any(has_float),
            Value::Object(fields) => fields.values().any(has_float),
            other => other.is_f64(),
        }
    }
    // The slope is exactly zero, so its relative error has no bound.
    let model = LinearRegression::fit(&array![-1.0, 0.0, 1.0], &array![1.0, 4.0, 1.0]).unwrap();
    assert!(!has_float(&serde_json::to_value(&model).unwrap()));
    for loaded in round_trips(&model) {
        assert_eq!(loaded.report().error_bound(), f64::INFINITY);
    }
}

#[test]
fn many_targets_survive_together_and_alone() {
    let mut random = Generator::new(1);
    // More targets than share one pass.
    let (x, ys) = (random.matrix(20, 3), random.matrix(20, 130));
    for params in settings() {
        let many = params.fit_multi(&x, &ys).unwrap();
        assert_eq!(round_trips(&many), [many.clone(), many.clone()]);
        for model in [0, 77, 129].map(|target| &many.models()[target]) {
            for loaded in round_trips(model) {
                assert_eq!(behaviour(&loaded, &x), behaviour(model, &x));
            }
        }
    }
}

#[test]
fn targets_neither_repeat_the_factor_nor_drag_each_other_along() {
    let mut random = Generator::new(2);
    let (x, ys) = (random.matrix(200, 60), random.matrix(200, 20));
    let many = Params::default().fit_multi(&x, &ys).unwrap();
    let alone = binary(&LinearRegression::fit(&x, &ys.column(7)).unwrap()).len();
    // The checksum's length varies.
    assert!(binary(&many.models()[7]).len().abs_diff(alone) < 8);
    assert!(binary(&many).len() < 4 * alone);
}

#[test]
fn a_long_stream_is_saved_as_a_few_triangles_and_carries_on() {
    let Problem { x, y, .. } = Generator::new(3).easy(30_000, 10);
    let part = |top: usize, bottom: usize| {
        let mut accumulator = Params::default().accumulator(10);
        for row in top..bottom {
            accumulator.update_one(x.row(row), y[row]).unwrap();
        }
        accumulator
    };
    let (first, whole) = (part(0, 20_000), LinearRegression::fit(&x, &y).unwrap());
    // Under 2⁵ buffers make at most five triangles of 11 columns, with three numbers for each.
    assert!(binary(&first).len() < 5 * (8 * (66 + 33) + 100));
    for (mut loaded, second) in round_trips(&first)
        .into_iter()
        .zip(round_trips(&part(20_000, 29_000)))
    {
        assert_eq!(loaded.fit().unwrap(), first.fit().unwrap());
        loaded.merge(&second).unwrap();
        loaded
            .update(&x.slice(s![29_000.., ..]), &y.slice(s![29_000..]))
            .unwrap();
        assert_eq!(loaded.n_rows(), 30_000);
        assert_close(loaded.fit().unwrap().rss(), whole.rss(), 1e-10);
    }
}

#[test]
fn a_checkpoint_after_every_row_keeps_the_rank_and_the_bound() {
    const ROWS: usize = 100_000;
    let whole_numbers = Generator::new(5).integers(ROWS, 2, 1000);
    let mut accumulator: Accumulator = Params::default().accumulator(3);
    for row in whole_numbers.rows() {
        let (u, v) = (row[0], row[1]);
        accumulator
            .update_one([u, v, u + v], 3.0 * u + 1.0)
            .unwrap();
        accumulator = postcard::from_bytes(&binary(&accumulator)).unwrap();
    }
    let model = accumulator.fit().unwrap();
    assert_eq!(model.rank(), 2);
    // The least-norm slopes of `3u` on `[u, v, u + v]`.
    for (&slope, exact) in model.coef().iter().zip([2.0, -1.0, 1.0]) {
        assert_close(slope, exact, 4e-15);
    }
}

#[test]
fn empty_accumulators_stay_empty_for_the_same_reason() {
    let mut accumulator = Params::default().accumulator::<f32>(1);
    for loaded in round_trips(&accumulator) {
        assert_eq!((loaded.n_rows(), loaded.n_features()), (0, 1));
        assert!(matches!(loaded.fit(), Err(Error::NoRows)));
    }
    accumulator
        .update_weighted(&array![1.0], &array![1.0], &array![0.0])
        .unwrap();
    for loaded in round_trips(&accumulator) {
        assert!(matches!(loaded.fit(), Err(Error::ZeroTotalWeight)));
    }
    let invalid = Params::default().ridge(-1.0).accumulator::<f64>(1);
    assert!(
        serde_json::to_string(&invalid)
            .unwrap_err()
            .to_string()
            .contains("ridge")
    );
}

#[test]
fn a_newer_format_is_named_whatever_it_holds() {
    let newer = json!({"format": 3, "object": "Forest", "payload": [true], "checksum": 0});
    let keyed = r#"{"format": 3, "novelty": 1}"#;
    for text in [&newer.to_string(), keyed, r#"[3, "positional"]"#] {
        let message = refusal::<LinearRegression>(text);
        assert!(message.contains("format 3, newer"), "{message}");
    }
    // Postcard drops messages. Reading on would have given its error for a truncation.
    let error = postcard::from_bytes::<LinearRegression>(&[3]).unwrap_err();
    assert_eq!(error, postcard::Error::SerdeDeCustom);
}

#[test]
fn another_float_type_or_object_is_refused() {
    let [model, _] = fixture::<LinearRegression>("model");
    let saved = text(&model);
    for message in [
        refusal::<LinearRegression<f32>>(&saved),
        refusal::<MultiRegression>(&saved),
        refusal::<Accumulator>(&saved),
        refusal::<Params>(&saved),
    ] {
        assert!(
            message.contains(r#"holds "LinearRegression<f64>""#),
            "{message}"
        );
    }
    assert!(postcard::from_bytes::<LinearRegression<f32>>(&binary(&model)).is_err());
    let relabelled = saved.replace("<f64>", "<f32>");
    assert!(refusal::<LinearRegression<f32>>(&relabelled).contains("checksum"));
}

/// Every truncation is refused. So is every mutation, unless it only respells the same values.
fn check_damage<T: Saved>(name: &str) {
    let [object, _] = fixture::<T>(name);
    let original = binary(&object);
    let check = |bytes: &[u8], load: fn(&[u8]) -> Option<T>| {
        assert!((0..bytes.len()).all(|length| load(&bytes[..length]).is_none()));
        let mut random = Generator::new(4);
        for _ in 0..5000 {
            let (mut mutant, at) = (bytes.to_vec(), random.index(bytes.len()));
            match random.index(4) {
                0 => mutant[at] ^= 1 << random.index(8),
                1 => mutant.insert(at, random.index(256) as u8),
                2 => drop(mutant.remove(at)),
                // In postcard, a length of 2^56 or more.
                _ => drop(mutant.splice(at..at, [0xff; 8])),
            }
            assert!(load(&mutant).is_none_or(|loaded| binary(&loaded) == original));
        }
    };
    check(text(&object).as_bytes(), |bytes| {
        serde_json::from_slice(bytes).ok()
    });
    check(&original, |bytes| postcard::from_bytes(bytes).ok());
}

#[test]
fn damaged_bytes_never_give_another_object() {
    check_damage::<Params>("params");
    check_damage::<LinearRegression>("dependent");
    check_damage::<LinearRegression<f32>>("ridge-f32");
    check_damage::<MultiRegression>("multi");
    check_damage::<Accumulator>("accumulator");
}

/// The object in each of a fixture's two files. Their README derives the values expected below.
fn fixture<T: Saved>(name: &str) -> [T; 2] {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let read = |extension| std::fs::read(folder.join(name).with_extension(extension)).unwrap();
    [
        serde_json::from_slice(&read("json")).unwrap(),
        postcard::from_bytes(&read("postcard")).unwrap(),
    ]
}

fn assert_is_the_fixture_plane(model: &LinearRegression) {
    assert_eq!(model.coef(), array![2.0, -0.5]);
    assert_eq!(
        (model.intercept(), model.rank(), model.rss()),
        (3.0, 2, 1.0)
    );
    assert_eq!(model.predict_one([10.0, 4.0]).unwrap(), 21.0);
    let summary = model.summary().unwrap();
    assert_eq!(summary.std_errors(), array![0.5, 0.25, 10.25_f64.sqrt()]);
    assert_eq!((summary.n_obs(), summary.df_resid()), (4, 1));
}

#[test]
fn format_1_settings_open() {
    let expected = Params::default()
        .fit_intercept(false)
        .normalize(true)
        .copy_x(false)
        .solver(Solver::Qr)
        .ridge(0.1)
        .positive(true)
        .n_jobs(3)
        .feature_names(["rooms", "größe"])
        .target_name("price");
    assert_eq!(fixture::<Params>("params"), [expected.clone(), expected]);
}

#[test]
fn format_1_models_open() {
    for model in fixture("model") {
        assert_is_the_fixture_plane(&model);
        assert_eq!(model.get_params().get_feature_names().unwrap(), ["a", "b"]);
        assert_eq!(model.report().solver(), Solver::Cholesky);
    }
    for model in fixture::<LinearRegression>("dependent") {
        let offset = 2_f64.powi(30);
        assert_eq!(model.coef(), array![1.0, 1.0, -0.5]);
        assert_eq!((model.intercept(), model.rank()), (3.0 + offset / 2.0, 2));
        assert_eq!(model.predict_one([10.0, 10.0, offset + 4.0]).unwrap(), 21.0);
        let errors = model.summary().unwrap().std_errors().to_vec();
        assert!(errors[0].is_nan() && errors[1].is_nan() && errors[2] == 0.25);
    }
    for model in fixture::<LinearRegression<f32>>("ridge-f32") {
        assert_eq!(
            (model.coef().to_vec(), model.intercept()),
            (vec![0.5, -0.125], 1.5)
        );
        assert!(matches!(model.summary(), Err(Error::NoInference { .. })));
    }
    for many in fixture::<MultiRegression>("multi") {
        assert_is_the_fixture_plane(&many.models()[0]);
        let huge = 2_f64.powi(600);
        assert_eq!(
            many.predict(&array![[10.0, 4.0]]).unwrap(),
            array![[21.0, 21.0 * huge]]
        );
        assert_eq!(many.models()[1].rss(), f64::INFINITY);
    }
}

#[test]
fn format_1_accumulators_open() {
    for accumulator in fixture::<Accumulator>("accumulator") {
        assert_is_the_fixture_plane(&accumulator.fit().unwrap());
    }
    for empty in fixture::<Accumulator<f32>>("empty-f32") {
        assert_eq!((empty.n_rows(), empty.n_features()), (0, 2));
    }
}

#[test]
fn format_1_opens_with_its_keys_in_any_order() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    let saved: Value =
        serde_json::from_slice(&std::fs::read(folder.join("model.json")).unwrap()).unwrap();
    let fields =
        ["payload", "checksum", "object", "format"].map(|key| format!("{key:?}: {}", saved[key]));
    assert_is_the_fixture_plane(
        &serde_json::from_str(&format!("{{{}}}", fields.join(","))).unwrap(),
    );
}

#[test]
fn objects_survive_in_cbor_messagepack_and_toml_also_inside_a_tagged_enum() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Stored {
        Both {
            model: LinearRegression,
            accumulator: Accumulator,
        },
    }
    let Problem { x, y, .. } = Generator::new(6).easy(20, 2);
    let mut accumulator = Params::default().accumulator(2);
    // Two chunks merge, and leave the first level of the counter empty.
    for _ in 0..2 {
        accumulator.update(&x, &y).unwrap();
        accumulator.compact().unwrap();
    }
    accumulator.rounded_to(&[1e-7, 0.0, 0.0]).unwrap();
    let fitted = accumulator.fit().unwrap();
    let stored = Stored::Both {
        model: fitted.clone(),
        accumulator,
    };

    let mut cbor = Vec::new();
    ciborium::into_writer(&stored, &mut cbor).unwrap();
    for Stored::Both { model, accumulator } in [
        ciborium::from_reader(&cbor[..]).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(&stored).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(&stored).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(&stored).unwrap()).unwrap(),
    ] {
        assert_eq!((&model, &accumulator.fit().unwrap()), (&fitted, &fitted));
    }
}

#[test]
fn a_predictor_is_saved_in_space_linear_in_its_features() {
    let problem = Generator::new(1).easy(400, 300);
    let model = LinearRegression::fit(&problem.x, &problem.y).unwrap();
    let json = serde_json::to_string(&model.predictor()).unwrap();
    assert!(json.len() < 100 * 300, "{}", json.len());
    let loaded: ndarray_ols::Predictor = serde_json::from_str(&json).unwrap();
    assert_eq!(
        loaded.predict(&problem.x).unwrap(),
        model.predict(&problem.x).unwrap()
    );
}

#[test]
fn settings_load_from_a_file_that_a_person_wrote() {
    let want = Params::default()
        .fit_intercept(false)
        .ridge(2.0)
        .solver(Solver::Qr)
        .feature_names(["a", "b"]);
    let toml = "fit_intercept = false\nridge = 2\nsolver = 'qr'\nfeature_names = ['a', 'b']";
    assert_eq!(toml::from_str::<Params>(toml).unwrap(), want);
    let json =
        r#"{"ridge": 2.0, "solver": "Qr", "fit_intercept": false, "feature_names": ["a", "b"]}"#;
    assert_eq!(serde_json::from_str::<Params>(json).unwrap(), want);
    assert_eq!(toml::from_str::<Params>("").unwrap(), Params::default());
    let message = toml::from_str::<Params>("rigde = 2")
        .unwrap_err()
        .to_string();
    assert!(
        message.contains("rigde") && message.contains("`ridge`"),
        "{message}"
    );
}
