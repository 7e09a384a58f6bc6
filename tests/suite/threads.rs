//! Threads, the library's and the user's, change no answer.

use std::{sync::Barrier, thread};

use ndarray_ols::{LinearRegression, Solver};
use rayon::{ThreadPoolBuilder, prelude::*};

use crate::common::check::*;
use crate::common::generate::{Generator, Planted};
use crate::common::{layout::Layout, problem::Problem, problem::Real};

fn assert_same_bits_for_any_job_count<F: Real>(problem: &Problem, layout: Layout) {
    let x = layout.store(&problem.x_as::<F>());
    let outcome = |params| {
        let model = problem.fit_as(&params, &x).unwrap();
        let predictions = model.predict(&x).unwrap().mapv(F::to_f64);
        (
            bits(&model),
            problem.score(&model, &x).to_bits(),
            predictions,
        )
    };
    let in_current_pool = outcome(problem.params());
    for jobs in [1, 2, 3, 8] {
        let same = outcome(problem.params().n_jobs(jobs)) == in_current_pool;
        assert!(same, "{jobs} jobs, {:?}, {layout:?}", x.dim());
    }
}

#[test]
fn n_jobs_changes_no_bit() {
    let mut random = Generator::new(1);
    for (rows, columns) in [
        (700_001, 1),
        (150_001, 7),
        (20_011, 45),
        (2003, 260),
        (30, 5000),
    ] {
        let plain = random.easy(rows, columns);
        assert_same_bits_for_any_job_count::<f64>(&plain, Layout::ROW_MAJOR);
        let weighted = plain.weighted(random.weights(rows, 2.0));
        assert_same_bits_for_any_job_count::<f32>(&weighted, Layout::COLUMN_MAJOR);
    }
}

#[test]
fn n_jobs_changes_no_bit_after_refinement_or_qr() {
    let mut random = Generator::new(2);
    for condition in [2e2, 1e9] {
        let x = random.conditioned(120_007, 9, condition);
        assert_same_bits_for_any_job_count::<f64>(&random.target_for(x, 0.1), Layout::ROW_MAJOR);
    }
}

/// One problem for each route, narrow and at 300 columns, where LAPACK starts threads of its own.
fn workloads() -> Vec<(Planted, Solver)> {
    let mut random = Generator::new(3);
    [(20_000, 8), (450, 300)]
        .into_iter()
        .flat_map(|shape| [(shape, 0, Solver::Cholesky), (shape, 1 << 14, Solver::Qr)])
        .map(|((pairs, columns), overlap, route)| (random.planted(pairs, columns, overlap), route))
        .collect()
}

fn assert_solves((planted, route): &(Planted, Solver), jobs: Option<usize>) {
    let params = LinearRegression::builder();
    let params = match jobs {
        Some(jobs) => params.n_jobs(jobs),
        None => params,
    };
    let model = planted.problem.fit_with(&params).unwrap();
    assert_eq!(model.report().solver(), *route);
    assert_close_in_norm(&model.coef(), &planted.coef, ACCURACY);
}

#[test]
fn two_hundred_threads_fit_at_once() {
    let (workloads, start) = (workloads(), Barrier::new(200));
    thread::scope(|scope| {
        for workload in workloads.iter().cycle().take(200) {
            scope.spawn(|| {
                start.wait();
                assert_solves(workload, None);
            });
        }
    });
}

#[test]
fn fits_run_inside_the_users_rayon_tasks() {
    let workloads = workloads();
    let fit_in_tasks = || {
        [None, Some(1), Some(2)].into_par_iter().for_each(|jobs| {
            workloads
                .par_iter()
                .for_each(|workload| assert_solves(workload, jobs));
        });
    };
    fit_in_tasks();
    for threads in [1, 12] {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(fit_in_tasks);
    }
}

#[test]
fn a_model_is_shared_between_threads() {
    let problem = Generator::new(4).easy(50, 3);
    let model = thread::scope(|scope| scope.spawn(|| problem.fit()).join().unwrap());
    let elsewhere =
        thread::scope(|scope| scope.spawn(|| model.predict(&problem.x)).join().unwrap());
    assert_eq!(elsewhere.unwrap(), model.predict(&problem.x).unwrap());
}

/// The workers are let go only after the fits, so a fit that waited for them would never end.
#[test]
fn a_fit_does_not_wait_for_a_busy_pool() {
    let pool = ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let (all_busy, workloads) = (Barrier::new(3), workloads());
    pool.broadcast(|worker| {
        all_busy.wait();
        if worker.index() == 0 {
            assert_solves(&workloads[0], None);
        }
        all_busy.wait();
    });
}
