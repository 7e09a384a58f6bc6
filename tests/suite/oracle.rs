//! The exact solver and the generators, against answers worked by hand.

use ndarray::array;

use crate::common::{check::assert_close, exact::Exact, generate::Generator, problem::Problem};

fn three_points() -> Problem {
    Problem::new(array![[0.0], [0.5], [1.0]], array![0.0, 3.0, 3.0])
}

#[test]
fn solves_a_line() {
    let exact = Exact::solve(&three_points());
    assert_eq!(
        (exact.coef(), exact.intercept(), exact.rank),
        (array![3.0], 0.5, 1)
    );
    assert_eq!(
        (exact.rss(), exact.tss(), exact.r_squared()),
        (1.5, 6.0, 0.75)
    );
}

#[test]
fn solves_a_weighted_line_through_the_origin() {
    let problem = three_points()
        .weighted(array![0.25, 2.0, 0.5])
        .with_intercept(false);
    let exact = Exact::solve(&problem);
    assert_eq!(
        (exact.coef(), exact.intercept(), exact.rss()),
        (array![4.5], 0.0, 2.25)
    );
}

#[test]
fn finds_the_least_norm_in_either_unit() {
    let x = array![[1.0, 7.0, 2.0], [2.0, 7.0, 4.0], [4.0, 7.0, 8.0]];
    let problem = Problem::new(x, array![6.0, 11.0, 21.0]);
    for (normalize, coef) in [
        (false, array![1.0, 0.0, 2.0]),
        (true, array![2.5, 0.0, 1.25]),
    ] {
        let exact = Exact::solve(&problem.clone().normalized(normalize));
        assert_eq!(
            (exact.coef(), exact.intercept(), exact.rank),
            (coef, 1.0, 1)
        );
    }
}

#[test]
fn measures_errors_in_scaled_units() {
    let x = array![[3.0, 0.0], [0.0, 400.0]];
    let exact = Exact::solve(&Problem::new(x, array![3.0, 4.0]).with_intercept(false));
    assert_close(exact.slope_error(array![2.0, 0.01].view()), 0.6, 1e-15);
    // The target's mean is 2, and the slope's term at the mean, counted twice, is 1.5.
    let error = Exact::solve(&three_points()).intercept_error(1.5);
    assert_close(error, 1.0 / 3.5f64.hypot(1.5), 1e-15);
}

#[test]
fn planted_answers_are_the_exact_ones() {
    let planted = Generator::new(1).planted(20, 6, 1 << 20);
    assert_eq!(Exact::solve(&planted.problem).coef(), planted.coef);
}
