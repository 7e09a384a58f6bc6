//! Every second way to the same answer.

use ndarray::{Array1, Axis, s};
use ndarray_ols::{LinearRegression, Solver};
use proptest::prelude::*;

use crate::common::check::*;
use crate::common::{exact::Exact, generate::Generator, layout::Layout};
use crate::strategy::{recipes, seeded};

// Both ways are held to one exact answer, which says more than holding them to each other.
proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn cholesky_and_qr(mut recipe in recipes(1.5)) {
        recipe.spare_rows += 10;
        let problem = recipe.problem();
        let exact = Exact::solve(&problem);
        for solver in [Solver::Cholesky, Solver::Qr] {
            let model = problem.fit_with(&problem.params().solver(solver)).unwrap();
            prop_assert_eq!(model.report().solver(), solver);
            assert_accurate(&model, &exact);
        }
    }

    #[test]
    fn a_whole_weight_and_a_repeated_row(mut recipe in recipes(8.0)) {
        recipe.weighted = false;
        let problem = recipe.problem();
        let mut random = Generator::new(recipe.seed);
        let counts = problem.y.map(|_| random.integer(1..=3));
        let rows: Vec<_> = counts.indexed_iter().flat_map(|(row, &count)| vec![row; count as usize]).collect();
        let repeated = problem.select(&rows);
        let exact = Exact::solve(&repeated);
        assert_accurate(&repeated.fit(), &exact);
        assert_accurate(&problem.weighted(counts).fit(), &exact);
    }

    #[test]
    fn reordered_rows(recipe in recipes(9.0)) {
        let problem = recipe.problem();
        let order = Generator::new(recipe.seed).permutation(problem.y.len());
        assert_accurate(&problem.select(&order).fit(), &Exact::solve(&problem));
    }

    #[test]
    fn rescaled_columns(recipe in recipes(9.0)) {
        let mut problem = recipe.problem();
        let exact = Exact::solve(&problem);
        let mut random = Generator::new(recipe.seed);
        let scales = Array1::from_shape_simple_fn(recipe.columns, || random.power_of_two(-700..=700));
        problem.x *= &scales;
        let model = problem.fit();
        prop_assert_eq!(model.rank(), exact.rank);
        prop_assert!(exact.slope_error((scales * model.coef()).view()) <= ACCURACY);
        prop_assert!(exact.intercept_error(model.intercept()) <= ACCURACY);
    }

    #[test]
    fn shifted_columns(seed in any::<u64>(), columns in 1..8usize, log_overlap in 0..20u32, log_shift in 0..44) {
        let mut random = Generator::new(seed);
        let mut planted = random.planted(30, columns, 1 << log_overlap);
        planted.problem.x += &(random.integers(1, columns, 4) * 2f64.powi(log_shift));
        assert_close_in_norm(&fit_accurately(&planted.problem).coef(), &planted.coef, ACCURACY);
    }

    #[test]
    fn normalize_on_a_fit_of_full_rank(recipe in recipes(9.0)) {
        let problem = recipe.problem();
        assert_accurate(&problem.clone().normalized(true).fit(), &Exact::solve(&problem));
    }

    #[test]
    fn every_layout(recipe in recipes(9.0)) {
        let problem = recipe.problem();
        let exact = Exact::solve(&problem);
        for layout in Layout::all() {
            assert_accurate(&problem.fit_as(&problem.params(), &layout.store(&problem.x)).unwrap(), &exact);
        }
    }
}

#[test]
fn every_layout_of_f32_and_of_wide_data() {
    let mut random = Generator::new(1);
    for (rows, columns) in [(531, 1), (203, 11), (5, 13)] {
        let problem = random.easy(rows, columns).rounded_to_f32();
        let (params, exact) = (problem.params(), Exact::solve(&problem));
        for layout in Layout::all() {
            let (double, single) = (
                layout.store(&problem.x),
                layout.store(&problem.x_as::<f32>()),
            );
            assert_accurate(&problem.fit_as(&params, &double).unwrap(), &exact);
            assert_accurate(&problem.fit_as(&params, &single).unwrap(), &exact);
        }
    }
}

#[test]
fn every_layout_of_many_blocks() {
    let mut random = Generator::new(2);
    for (pairs, columns, overlap) in [(20_001, 3, 0), (3001, 37, 0), (3001, 19, 1 << 20)] {
        let planted = random.planted(pairs, columns, overlap);
        for layout in Layout::all() {
            let model =
                LinearRegression::fit(&layout.store(&planted.problem.x), &planted.problem.y)
                    .unwrap();
            assert_close_in_norm(&model.coef(), &planted.coef, ACCURACY);
        }
    }
}

#[test]
fn strided_and_reversed_targets_and_weights() {
    let mut random = Generator::new(3);
    for condition in [1.0, 1e7] {
        let x = random.conditioned(300, 4, condition);
        let (problem, weights) = (random.target_for(x, 1.0), random.weights(300, 2.0));
        let exact = Exact::solve(&problem.clone().weighted(weights.clone()));
        for layout in Layout::all() {
            let both = layout.store(&ndarray::stack![Axis(1), problem.y, weights]);
            let model = problem
                .params()
                .fit_weighted(&problem.x, &both.column(0), &both.column(1));
            assert_accurate(&model.unwrap(), &exact);
        }
    }
}

#[test]
fn a_broadcast_weight_and_no_weights() {
    let problem = Generator::new(4).easy(300, 4);
    let one = ndarray::arr0(1.0);
    let model = problem
        .params()
        .fit_weighted(&problem.x, &problem.y, &one.broadcast(300).unwrap());
    assert_accurate(&model.unwrap(), &Exact::solve(&problem));
}

#[test]
fn a_vector_and_a_matrix_of_one_column() {
    let problem = Generator::new(5).easy(77, 1);
    let exact = Exact::solve(&problem);
    let (x, y) = (problem.x.column(0), &problem.y);
    let model = LinearRegression::fit(&x, y).unwrap();
    assert_accurate(&model, &exact);
    assert_eq!(
        model.predict(&x).unwrap(),
        model.predict(&problem.x).unwrap()
    );
    assert_accurate(
        &LinearRegression::fit(&x.slice(s![..;-1]), &y.slice(s![..;-1])).unwrap(),
        &exact,
    );
}
