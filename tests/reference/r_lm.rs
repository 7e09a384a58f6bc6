//! Real data, against every value that R's `lm`, `sandwich` and `lmtest` give for it.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, s};
use ndarray_ols::Covariance;
use serde_json::{Value, json};

use crate::common::problem::Problem;

const TOLERANCE: f64 = 1e-8;
const LEVEL: f64 = 0.95;

/// The columns of a delimited file, by name.
struct Table(BTreeMap<String, Vec<String>>);

impl Table {
    fn read(case: &Value) -> Self {
        let text = crate::read(&format!("data/{}", case["file"].as_str().unwrap()));
        let delimiter = case["delimiter"].as_str().unwrap();
        let fields = |line: &str| {
            line.split(delimiter)
                .map(|it| it.trim_matches('"').to_owned())
                .collect()
        };
        let rows: Vec<Vec<String>> = text.lines().map(fields).collect();
        let column = |j: usize| {
            (
                rows[0][j].clone(),
                rows[1..].iter().map(|row| row[j].clone()).collect(),
            )
        };
        Self((0..rows[0].len()).map(column).collect())
    }

    fn column(&self, name: &Value) -> &[String] {
        &self.0[name.as_str().unwrap()]
    }

    fn problem(&self, case: &Value, features: &Value) -> Problem {
        let y: Array1<f64> = self
            .column(&case["target"])
            .iter()
            .map(|it| it.parse().unwrap())
            .collect();
        let shape = (y.len(), features.as_array().unwrap().len());
        let x = Array2::from_shape_fn(shape, |(i, j)| {
            self.column(&features[j])[i].parse().unwrap()
        });
        let mut problem =
            Problem::new(x, y).with_intercept(case["fit_intercept"].as_bool().unwrap());
        problem.weights = case.get("weights").map(crate::vector);
        problem
    }
}

/// Our values, under the keys of R's.
fn compute(case: &Value) -> Value {
    let table = Table::read(case);
    let problem = table.problem(case, &case["features"]);
    let model = problem.fit();
    let (summary, diagnostics) = (model.summary().unwrap(), problem.diagnose(&model));
    let limits = summary.conf_int(LEVEL).unwrap();

    let first = problem.select(&[0, 1, 2]);
    let weights = first.weights.unwrap_or(Array1::ones(3));
    let of_mean = model.confidence_intervals(&first.x, LEVEL).unwrap();
    let of_row = model.prediction_intervals(&first.x, LEVEL).unwrap();
    let of_weighted = model
        .prediction_intervals_weighted(&first.x, &weights, LEVEL)
        .unwrap();

    let reduced_features = &case["values"]["anova_nested"]["reduced_features"];
    let reduced = table.problem(case, reduced_features).fit();
    let anova = model.anova(&reduced).unwrap();

    let robust = |covariance| {
        diagnostics
            .summary(covariance)
            .unwrap()
            .std_errors()
            .to_vec()
    };
    let clusters = case
        .get("cluster")
        .map(|name| Covariance::clustered(table.column(name)));
    let cluster_count = match &clusters {
        Some(Covariance::Clustered(numbers)) => numbers.iter().max().map(|last| last + 1),
        _ => None,
    };
    let predictions = json!({
        "fit": of_mean.fit.to_vec(),
        "std_error_of_mean": of_mean.std_errors.to_vec(),
        "confidence_95_lower": of_mean.lower.to_vec(),
        "confidence_95_upper": of_mean.upper.to_vec(),
        "prediction_95_lower": of_row.lower.to_vec(),
        "prediction_95_upper": of_row.upper.to_vec(),
        "prediction_95_lower_row_weight": of_weighted.lower.to_vec(),
        "prediction_95_upper_row_weight": of_weighted.upper.to_vec(),
    });
    let influence = json!({
        "residuals": diagnostics.residuals().slice(s![..5]).to_vec(),
        "leverage": diagnostics.leverage().slice(s![..5]).to_vec(),
        "cooks_distance": diagnostics.cooks_distance().slice(s![..5]).to_vec(),
        "standardized_residuals": diagnostics.standardized_residuals().slice(s![..5]).to_vec(),
        "studentized_residuals": diagnostics.studentized_residuals().slice(s![..5]).to_vec(),
    });
    let anova = json!({
        "reduced_features": reduced_features,
        "reduced_residual_sum_of_squares": reduced.rss(),
        "df_numerator": anova.df,
        "df_denominator": anova.df_resid,
        "f_statistic": anova.statistic,
        "p_value": anova.p_value,
    });
    let robust = json!({
        "hc0": robust(Covariance::Hc0),
        "hc1": robust(Covariance::Hc1),
        "hc2": robust(Covariance::Hc2),
        "hc3": robust(Covariance::Hc3),
        "newey_west_lag_4": robust(Covariance::NeweyWest { lags: 4 }),
        "cluster_hc1": clusters.map(robust),
    });
    json!({
        "n_rows": diagnostics.residuals().len(),
        "n_obs": summary.n_obs(),
        "n_clusters": cluster_count,
        "df_model": summary.df_model(),
        "df_residual": summary.df_resid(),
        "coefficients": summary.coef().to_vec(),
        "std_errors": summary.std_errors().to_vec(),
        "t_values": summary.t_values().to_vec(),
        "p_values": summary.p_values().to_vec(),
        "conf_int_95_lower": limits.column(0).to_vec(),
        "conf_int_95_upper": limits.column(1).to_vec(),
        "residual_sum_of_squares": model.rss(),
        "residual_std_error": summary.residual_std_error(),
        "r_squared": summary.r_squared(),
        "adj_r_squared": summary.adj_r_squared(),
        "f_statistic": summary.f_test().statistic,
        "f_p_value": summary.f_test().p_value,
        "log_likelihood": summary.log_likelihood(),
        "aic": summary.aic(),
        "bic": summary.bic(),
        "durbin_watson": diagnostics.durbin_watson(),
        "vif": summary.vif().to_vec(),
        "predict_first_3_rows": predictions,
        "influence_first_5_rows": influence,
        "anova_nested": anova,
        "robust_std_errors": robust,
    })
}

/// Compares every leaf of `want`, so that no value can go unchecked; returns the relative errors.
fn compare(path: &str, got: &Value, want: &Value) -> Vec<f64> {
    match want {
        Value::Object(fields) => (fields.iter())
            .flat_map(|(key, want)| compare(&format!("{path}.{key}"), &got[key], want))
            .collect(),
        Value::Array(items) => {
            assert_eq!(got.as_array().map(Vec::len), Some(items.len()), "{path}");
            (items.iter().enumerate())
                .flat_map(|(i, want)| compare(&format!("{path}[{i}]"), &got[i], want))
                .collect()
        }
        Value::Number(want) => {
            let (got, want) = (got.as_f64().expect(path), want.as_f64().unwrap());
            let error = crate::relative_error(got, want);
            assert!(error <= TOLERANCE, "{path} is {got:e}, not {want:e}");
            vec![error]
        }
        _ => {
            assert_eq!(got, want, "{path}");
            Vec::new()
        }
    }
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn every_value_agrees_with_r() {
    let file: Value = serde_json::from_str(&crate::read("data/reference/r.json")).unwrap();
    let errors: Vec<f64> = (file["models"].as_array().unwrap().iter())
        .flat_map(|case| {
            compare(
                case["name"].as_str().unwrap(),
                &compute(case),
                &case["values"],
            )
        })
        .collect();
    let worst = errors
        .iter()
        .copied()
        .reduce(f64::max)
        .expect("some values");
    println!("{} values, the worst off by {worst:.1e}", errors.len());
}
