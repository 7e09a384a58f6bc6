//! NIST's certified linear regression problems (StRD).

use ndarray::{Array1, Array2};

use crate::common::{exact::Exact, problem::Problem};

/// Each set, and the degree of the polynomial fitted to each of its predictors.
const SETS: [(&str, usize); 11] = [
    ("Norris", 1),
    ("Pontius", 2),
    ("NoInt1", 1),
    ("NoInt2", 1),
    ("Filip", 10),
    ("Longley", 1),
    ("Wampler1", 5),
    ("Wampler2", 5),
    ("Wampler3", 5),
    ("Wampler4", 5),
    ("Wampler5", 5),
];

const HEADER_LINES: usize = 60;

/// The problem, and the certified value and standard error of each slope and the intercept (zeros
/// where there is none).
fn load(name: &str, degree: usize) -> (Problem, (Vec<f64>, Vec<f64>)) {
    let text = crate::read(&format!("data/nist/{name}.dat"));
    let lines: Vec<Vec<_>> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    let (header, data) = lines.split_at(HEADER_LINES);
    let number = |field: &str| field.parse::<f64>().unwrap();

    let data: Vec<_> = data.iter().filter(|fields| !fields.is_empty()).collect();
    let x = Array2::from_shape_fn((data.len(), (data[0].len() - 1) * degree), |(i, j)| {
        number(data[i][1 + j / degree]).powf((1 + j % degree) as f64)
    });
    let y: Array1<_> = data.iter().map(|fields| number(fields[0])).collect();

    let parameter = |index: usize| {
        let label = format!("B{index}");
        let line = header
            .iter()
            .find(|fields| fields.len() == 3 && fields[0] == label);
        line.map(|fields| (number(fields[1]), number(fields[2])))
    };
    let slopes = (1..=x.ncols()).map(|index| parameter(index).unwrap());
    let certified = slopes.chain([parameter(0).unwrap_or_default()]).collect();
    (
        Problem::new(x, y).with_intercept(parameter(0).is_some()),
        certified,
    )
}

fn exact_parameters(problem: &Problem) -> Vec<f64> {
    let exact = Exact::solve(problem);
    exact
        .coef()
        .into_iter()
        .chain([exact.intercept()])
        .collect()
}

/// The number of digits to which the worst parameter is right.
fn digits(got: &[f64], want: &[f64]) -> f64 {
    assert_eq!(got.len(), want.len());
    let error = |(&got, &want): (&f64, &f64)| crate::relative_error(got, want);
    -got.iter()
        .zip(want)
        .map(error)
        .max_by(f64::total_cmp)
        .unwrap()
        .log10()
}

fn assert_digits(least_rows: usize, least_digits: f64) {
    let results = SETS.map(|(name, degree)| {
        let (problem, _) = load(name, degree);
        let model = problem.tiled(least_rows.div_ceil(problem.y.len())).fit();
        let got: Vec<_> = model
            .coef()
            .iter()
            .copied()
            .chain([model.intercept()])
            .collect();
        (name, digits(&got, &exact_parameters(&problem)))
    });
    println!("{results:.1?}");
    assert!(results.iter().all(|&(_, digits)| digits >= least_digits));
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn every_parameter_has_14_digits_of_the_exact_solution() {
    assert_digits(1, 14.0);
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn a_million_rows_keep_12_digits() {
    assert_digits(1_000_000, 12.0);
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn the_exact_solutions_are_the_certified_ones() {
    for (name, degree) in SETS {
        let (problem, (certified, _)) = load(name, degree);
        // NIST solved the decimal data. Rounding them to binary costs Filip half its digits.
        let least_digits = if name == "Filip" { 7.0 } else { 13.0 };
        let digits = digits(&exact_parameters(&problem), &certified);
        assert!(digits >= least_digits, "{name}: {digits:.1} digits");
    }
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn standard_errors_have_10_certified_digits() {
    for (name, degree) in SETS {
        let (problem, (_, certified)) = load(name, degree);
        let got = problem.fit().summary().unwrap().std_errors().to_vec();
        assert_eq!(
            got.len(),
            problem.x.ncols() + usize::from(problem.fit_intercept)
        );
        let digits = if certified[0] == 0.0 {
            // A certified zero has no relative error, so NIST counts the absolute one.
            -got.iter().sum::<f64>().log10()
        } else {
            digits(&got, &certified[..got.len()])
        };
        println!("{name}: {digits:.1} digits");
        assert!(digits >= if name == "Filip" { 6.5 } else { 10.0 }, "{name}");
    }
}
