//! Every kind of input gives what an array gives, and weights reach every verb.

use ndarray::{Array1, Array2, ArrayView1, Axis, array, s};
use ndarray_ols::{
    Columns, Covariance, Error, Features, LinearRegression, Params, Predictor, Solver, Target,
    Weighted, Window,
};

use crate::common::{check::*, generate::Generator};

/// The answers of every verb that takes one target, in a row.
fn answers(x: &(impl Features<f64> + ?Sized), y: &(impl Target<f64> + ?Sized)) -> Vec<f64> {
    let params = LinearRegression::new();
    let model = params.fit(x, y).unwrap();
    let mut stream = params.accumulator(model.n_features());
    stream.update(x, y).unwrap();
    let diagnostics = model.diagnostics(x, y).unwrap();
    let mut all = vec![model.intercept(), model.score(x, y).unwrap()];
    all.extend(model.coef());
    all.extend(params.clone().solver(Solver::Qr).fit(x, y).unwrap().coef());
    all.extend(stream.fit().unwrap().coef());
    all.extend(model.predict(x).unwrap());
    all.extend(model.prediction_intervals(x, 0.9).unwrap().upper);
    all.extend(diagnostics.summary(Covariance::Hc3).unwrap().std_errors());
    all.extend(params.fit_rolling(x, y, 40).unwrap().coef());
    all.extend(params.cross_validate(x, y, 4).unwrap().scores);
    all.extend(params.leave_one_out(x, y).unwrap());
    all.extend(
        params
            .fit_ridge_cv(x, y, &[0.1, 9.0], 4)
            .unwrap()
            .model
            .coef(),
    );
    all
}

#[track_caller]
fn assert_same(got: Vec<f64>, want: &[f64]) {
    assert_close_in_norm(&Array1::from(got), &ArrayView1::from(want), 1e-13);
}

#[test]
fn rows_and_columns_give_what_an_array_gives_in_every_verb() {
    for rows in [41, 700, 9001] {
        let mut random = Generator::new(1);
        let x = random.integers(rows, 3, 100);
        let problem = random.target_for(x, 0.3);
        let (x, y) = (&problem.x, problem.y.to_vec());
        let want = answers(x, &problem.y);

        let nested: Vec<Vec<f64>> = x.outer_iter().map(|row| row.to_vec()).collect();
        assert_same(answers(&nested, &y), &want);
        let fixed: Vec<[f64; 3]> = nested.iter().map(|row| [row[0], row[1], row[2]]).collect();
        assert_same(answers(&fixed[..], &y[..]), &want);

        let small: Vec<i8> = x.column(0).iter().map(|&value| value as i8).collect();
        let single = x.column(1).mapv(|value| value as f32);
        let strided = x.column(2);
        let columns = Columns::new().with(&small).with(&single).with(&strided);
        assert_same(answers(&columns, &y), &want);
        assert_same(answers(&strided.to_vec(), &y), &answers(&strided, &y));
    }
}

#[test]
fn each_column_keeps_the_rounding_of_its_own_type() {
    let mut random = Generator::new(2);
    let [a, b] = [(); 2].map(|()| random.vector(200).mapv(|value| value as f32));
    let total = &a + &b;
    let clock: Vec<i64> = (0..200).map(|i| 1_700_000_000_000 + i * i).collect();
    let columns = Columns::new().with(&a).with(&b).with(&total).with(&clock);
    let model = LinearRegression::fit(&columns, &random.vector(200)).unwrap();
    let summary = model.summary().unwrap();
    assert_eq!(summary.is_identified(), [false, false, false, true, true]);
}

#[test]
fn uneven_rows_and_columns_are_refused() {
    let y = [1.0, 2.0, 4.0];
    let rows = vec![vec![1.0, 2.0], vec![3.0, 5.0], vec![4.0]];
    let columns = Columns::new().with(&[1, 2, 3]).with(&[1, 2]);
    for outcome in [
        LinearRegression::fit(&rows, &y),
        LinearRegression::fit(&columns, &y),
    ] {
        assert!(matches!(outcome, Err(Error::Uneven { .. })), "{outcome:?}");
    }
}

#[test]
fn a_weight_of_two_is_a_repeated_row_in_every_verb() {
    let problem = Generator::new(3).easy(60, 2);
    let (x, y) = (&problem.x, &problem.y);
    // Each third of the rows has the same total weight, so the folds of both forms coincide.
    let weights = Array1::from_shape_fn(60, |i| [1.0, 2.0, 0.0, 3.0][i % 4]);
    let copies = |i: usize| std::iter::repeat_n(i, weights[i] as usize);
    let repeated: Vec<usize> = (0..60).flat_map(copies).collect();
    let (long_x, long_y) = (x.select(Axis(0), &repeated), y.select(Axis(0), &repeated));
    let (params, weighted) = (Params::default(), Weighted::new(y, &weights));

    let folds = params.cross_validate(x, &weighted, 3).unwrap();
    let want = params.cross_validate(&long_x, &long_y, 3).unwrap();
    assert_each_close(&folds.scores, &want.scores, 1e-12);
    assert_each_close(&folds.mean_squared_errors, &want.mean_squared_errors, 1e-12);

    let search = params.fit_ridge_cv(x, &weighted, &[0.5, 50.0], 3).unwrap();
    let want = params
        .fit_ridge_cv(&long_x, &long_y, &[0.5, 50.0], 3)
        .unwrap();
    assert_each_close(
        &search.mean_squared_errors,
        &want.mean_squared_errors,
        1e-12,
    );
    assert_each_close(&search.model.coef(), &want.model.coef(), 1e-12);

    let windows = params.fit_rolling(x, &weighted, 20).unwrap();
    let want = params.fit_rolling(&long_x, &long_y, 30).unwrap();
    for start in (0..=40).step_by(4) {
        assert_each_close(
            &windows.coef().row(start),
            &want.coef().row(start / 4 * 6),
            1e-12,
        );
        assert_close(
            windows.r_squared()[start],
            want.r_squared()[start / 4 * 6],
            1e-12,
        );
    }

    let ys = Array2::from_shape_fn((60, 2), |(i, j)| y[i].powi(j as i32 + 1));
    let many = params.fit_multi(x, &Weighted::new(&ys, &weights)).unwrap();
    let want = many.score(&long_x, &ys.select(Axis(0), &repeated)).unwrap();
    assert_close(
        many.score(x, &Weighted::new(&ys, &weights)).unwrap(),
        want,
        1e-12,
    );

    let residuals = params.leave_one_out(x, &weighted).unwrap();
    for row in 0..4 {
        let mut others = weights.clone();
        others[row] = 0.0;
        let refit = params.fit_weighted(x, y, &others).unwrap();
        assert_close(
            residuals[row],
            y[row] - refit.predict_one(x.row(row)).unwrap(),
            1e-11,
        );
    }
}

#[test]
fn a_weighted_window_has_the_errors_of_a_weighted_fit() {
    let mut random = Generator::new(4);
    let (problem, weights) = (random.easy(50, 2), random.weights(50, 3.0));
    let window = Window::rolling(12).std_errors(true);
    let target = Weighted::new(&problem.y, &weights);
    let fits = Params::default()
        .fit_rolling(&problem.x, &target, window)
        .unwrap();
    for (start, errors) in fits.std_errors().unwrap().outer_iter().enumerate() {
        let rows = s![start..start + 12];
        let x = problem.x.slice(s![start..start + 12, ..]);
        let model =
            LinearRegression::fit_weighted(&x, &problem.y.slice(rows), &weights.slice(rows));
        assert_each_close(
            &errors,
            &model.unwrap().summary().unwrap().std_errors(),
            1e-11,
        );
    }
}

#[test]
fn a_predictor_has_the_bits_of_its_model_or_the_given_coefficients() {
    let problem = Generator::new(5).easy(100, 4);
    let x = &problem.x + 1e9;
    let model = LinearRegression::fit(&x, &problem.y).unwrap();
    assert_eq!(
        model.predictor().predict(&x).unwrap(),
        model.predict(&x).unwrap()
    );

    let given = Predictor::new([2.0, -0.5], 3.0).unwrap();
    let rows = array![[10.0, 4.0], [0.0, 2.0]];
    assert_eq!(given.predict(&rows).unwrap(), array![21.0, 2.0]);
    assert_eq!(given.predict_one(rows.column(0)).unwrap(), 23.0);
    assert!(Predictor::new([f64::NAN], 0.0).is_err());
}

#[test]
fn a_stream_reports_the_solver_that_made_its_factor() {
    let problem = Generator::new(6).easy(5000, 3);
    for solver in [Solver::Cholesky, Solver::Qr] {
        let mut stream = Params::default().solver(solver).accumulator(3);
        stream.update(&problem.x, &problem.y).unwrap();
        assert_eq!(stream.fit().unwrap().report().solver(), solver);
    }
}
