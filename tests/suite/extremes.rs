//! The ends of the float range: an answer or an error, never a panic, a hang or a NaN.

use ndarray::{Array1, Array2, array};
use ndarray_ols::{Error, LinearRegression, Solver};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::problem::{Problem, Real};
use crate::common::{exact::Exact, generate::Generator};
use crate::strategy::seeded;

/// Any finite value of a type with this largest and this smallest, and often one of those.
fn extreme_values(largest: f64, smallest: f64) -> impl Strategy<Value = f64> + Clone {
    let landmarks = vec![
        0.0,
        1.0,
        largest,
        largest / 2.0,
        largest.sqrt(),
        smallest,
        smallest.sqrt(),
    ];
    let size = prop_oneof![
        prop::sample::select(landmarks),
        (smallest.log2()..largest.log2() - 0.01).prop_map(f64::exp2),
        0.0..4.0,
    ];
    (size, any::<bool>()).prop_map(|(size, negative)| if negative { -size } else { size })
}

prop_compose! {
    /// Small problems of any shape, drawn from a few values so that columns often coincide.
    fn extreme_problems(largest: f64, smallest: f64)(
        values in prop::collection::vec(extreme_values(largest, smallest), 1..12),
        seed in any::<u64>(),
        (rows, columns) in (prop_oneof![1..8usize, 1..300usize], 0..6usize),
        (weighted, fit_intercept, normalize) in any::<(bool, bool, bool)>(),
    ) -> Problem {
        let mut random = Generator::new(seed);
        let mut draw = || values[random.index(values.len())];
        let x = Array2::from_shape_simple_fn((rows, columns), &mut draw);
        let y = Array1::from_shape_simple_fn(rows, &mut draw);
        let weights = weighted.then(|| Array1::from_shape_simple_fn(rows, || draw().abs()));
        Problem { x, y, weights, fit_intercept, normalize }
    }
}

fn assert_finite_or_refused<F: Real>(problem: &Problem) {
    let weightless = problem
        .weights
        .as_ref()
        .is_some_and(|weights| weights.sum() == 0.0);
    for solver in [Solver::Auto, Solver::Cholesky, Solver::Qr] {
        match problem.fit_as(&problem.params().solver(solver), &problem.x_as::<F>()) {
            Ok(model) => {
                let finite = |value: &F| value.to_f64().is_finite();
                assert!(
                    model.coef().iter().all(finite) && finite(&model.intercept()),
                    "{solver:?}: {model}"
                );
                assert!(model.rss() >= 0.0, "{solver:?}: rss {}", model.rss());
                assert!(model.report().error_bound() >= 0.0, "{:?}", model.report());
            }
            Err(Error::Overflow { .. }) => {}
            Err(Error::IllConditioned { .. }) if solver == Solver::Cholesky => {}
            Err(Error::ZeroTotalWeight) if weightless => {}
            Err(error) => panic!("{solver:?}: {error}"),
        }
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_finite_f64(problem in extreme_problems(f64::MAX, 5e-324)) {
        assert_finite_or_refused::<f64>(&problem);
    }

    #[test]
    fn any_finite_f32(problem in extreme_problems(f32::MAX.into(), f32::from_bits(1).into())) {
        assert_finite_or_refused::<f32>(&problem.rounded_to_f32());
    }
}

#[test]
fn squares_that_overflow_or_underflow() {
    let mut random = Generator::new(1);
    let scales = [
        (1e180, 1e180),
        (1e-180, 1e-180),
        (1e300, 1.0),
        (1e-300, 1.0),
        (1.0, 1e300),
        (1.0, 1e-290),
        (1e-160, 1e-20),
    ];
    for (x_scale, y_scale) in scales {
        for (rows, condition) in [(20, 1.0), (20, 1e2), (20, 1e6)] {
            let x = random.conditioned(rows, 3, condition);
            let mut problem = random.target_for(x, 1.0 / condition);
            problem.x *= x_scale;
            problem.y *= y_scale;
            let model = fit_accurately(&problem);
            assert_close(
                problem.score(&model, &problem.x),
                Exact::solve(&problem).r_squared(),
                ACCURACY,
            );
        }
        let wide = Problem::new(random.matrix(3, 6) * x_scale, random.vector(3) * y_scale);
        fit_accurately(&wide);
    }
}

#[test]
fn differences_that_overflow() {
    let x = array![[f64::MAX], [f64::MIN], [f64::MAX], [f64::MAX / 2.0]];
    let y = x.column(0).mapv(|value| value / -4.0);
    fit_accurately(&Problem::new(x, y));
}

#[test]
fn subnormal_data() {
    let mut problem = Generator::new(2).easy(20, 2).with_intercept(false);
    problem.x *= 1e-312;
    problem.y *= 1e-312;
    fit_accurately(&problem);
}

#[test]
fn an_answer_too_large_for_its_type_is_an_error() {
    let steep = LinearRegression::fit(&array![0.0, 1e-200, 2e-200], &array![0.0, 1e200, 2e200]);
    assert!(matches!(steep, Err(Error::Overflow { .. })), "{steep:?}");
    let steep = LinearRegression::fit(&array![0.0f32, 1e-25, 2e-25], &array![0.0, 1e25, 2e25]);
    assert!(matches!(steep, Err(Error::Overflow { .. })), "{steep:?}");
    let high = LinearRegression::fit(&array![1000.0, 1001.0, 1002.0], &array![0.0, 1e306, 2e306]);
    assert!(matches!(high, Err(Error::Overflow { .. })), "{high:?}");
}
