//! The functions that `harness/native.py` calls. Each returns JSON, which is `{"error": ...}` after
//! a failure or a panic, and is valid until the next call.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use ndarray_ols::io::{Dataset, Selection, Table};
use ndarray_ols::ndarray::{ArrayView2, ArrayViewMut1, ArrayViewMut2};
use serde_json::{Value, json};

use crate::common::cells::{self, Goal};
use crate::common::data;
use crate::job::{Fallible, Job, job};
use crate::problem::RawProblem;
use crate::{contestants, machine};

type Reply = *const c_char;

thread_local! {
    static REPLY: RefCell<CString> = RefCell::default();
    /// One job at a time, since a peer's copy of the data can take a gigabyte.
    static JOB: RefCell<Option<Box<dyn Job>>> = RefCell::default();
    static ANSWER: RefCell<Vec<f64>> = RefCell::default();
}

fn reply(action: impl FnOnce() -> Fallible<Value>) -> Reply {
    let value = catch_unwind(AssertUnwindSafe(action))
        .unwrap_or_else(|_| Err("panicked".into()))
        .unwrap_or_else(|error| json!({ "error": error.to_string() }));
    REPLY.set(CString::new(value.to_string()).expect("JSON escapes NUL"));
    REPLY.with_borrow(|text| text.as_ptr())
}

fn with_job<T>(action: impl FnOnce(&mut dyn Job) -> Fallible<T>) -> Fallible<T> {
    JOB.with_borrow_mut(|job| action(job.as_deref_mut().ok_or("no job is prepared")?))
}

#[unsafe(no_mangle)]
extern "C" fn list_cells() -> Reply {
    let describe = |cell: cells::Cell| {
        let (rival, goal) = match cell.goal {
            Goal::FastestPeer(ratio) => (None, ratio),
            Goal::Peer(name, ratio) => (Some(name), ratio),
        };
        json!({
            "name": cell.name(),
            "operation": cell.operation.name(),
            "rows": cell.shape.0,
            "columns": cell.shape.1,
            "kind": cell.kind.name(),
            "form": cell.form.name(),
            "goal": goal,
            "rival": rival,
        })
    };
    reply(|| Ok(json!({ "cells": cells::all().into_iter().map(describe).collect::<Value>() })))
}

#[unsafe(no_mangle)]
extern "C" fn list_settings() -> Reply {
    reply(|| {
        Ok(json!({
            "targets": cells::TARGETS,
            "gap_period": cells::GAP_PERIOD,
        "window_rows": cells::WINDOW_ROWS,
            "folds": cells::FOLDS,
            "ridge_alpha": cells::RIDGE_ALPHA,
            "ridge_alphas": cells::RIDGE_ALPHAS,
        }))
    })
}

/// # Safety
/// `buffer` is an array of `len` values.
#[unsafe(no_mangle)]
unsafe extern "C" fn measure_machine(buffer: *const f64, len: usize) -> Reply {
    // SAFETY: the caller vouches for the pointer.
    let buffer = unsafe { std::slice::from_raw_parts(buffer, len) };
    reply(|| {
        Ok(json!({
            "bandwidth": machine::bandwidth(buffer),
            "flop_rate": machine::flop_rate(),
            "threads": rayon::current_num_threads(),
        }))
    })
}

/// # Safety
/// `kind` is a C string; `x` (row-major) and `y` are distinct writable arrays of the stated shape.
#[unsafe(no_mangle)]
unsafe extern "C" fn fill_rows(
    kind: *const c_char,
    x: *mut f64,
    y: *mut f64,
    rows: usize,
    columns: usize,
) -> Reply {
    // SAFETY: the caller vouches for all three pointers.
    let (name, x, y) = unsafe {
        (
            CStr::from_ptr(kind),
            ArrayViewMut2::from_shape_ptr((rows, columns), x),
            ArrayViewMut1::from_shape_ptr(rows, y),
        )
    };
    reply(|| {
        let name = name.to_str()?;
        let kind = cells::all()
            .into_iter()
            .map(|cell| cell.kind)
            .find(|kind| kind.name() == name);
        data::fill_rows(kind.ok_or("no cell has this kind of data")?, x, y);
        Ok(json!({}))
    })
}

/// # Safety
/// `x` and the writable `ys` are distinct row-major arrays of `columns` and `TARGETS` columns.
#[unsafe(no_mangle)]
unsafe extern "C" fn fill_targets(
    x: *const f64,
    ys: *mut f64,
    rows: usize,
    columns: usize,
) -> Reply {
    // SAFETY: the caller vouches for both pointers.
    let (x, ys) = unsafe {
        (
            ArrayView2::from_shape_ptr((rows, columns), x),
            ArrayViewMut2::from_shape_ptr((rows, cells::TARGETS), ys),
        )
    };
    reply(|| {
        data::fill_targets(x, ys);
        Ok(json!({}))
    })
}

/// # Safety
/// `weights` is a writable array of `rows` values.
#[unsafe(no_mangle)]
unsafe extern "C" fn fill_weights(weights: *mut f64, rows: usize) -> Reply {
    // SAFETY: the caller vouches for the pointer and the length.
    let weights = unsafe { ArrayViewMut1::from_shape_ptr(rows, weights) };
    reply(|| {
        data::fill_weights(weights);
        Ok(json!({}))
    })
}

/// # Safety
/// The names are C strings. Both problems have one float type and keep the terms of
/// [`RawProblem::borrow`] until `release_job`.
#[unsafe(no_mangle)]
unsafe extern "C" fn prepare_job(
    library: *const c_char,
    operation: *const c_char,
    data: &RawProblem,
    training: &RawProblem,
) -> Reply {
    // SAFETY: the caller passes C strings.
    let (library, operation) = unsafe { (CStr::from_ptr(library), CStr::from_ptr(operation)) };
    reply(|| {
        let (library, operation) = (library.to_str()?, operation.to_str()?);
        let job = if data.is_f32 {
            // SAFETY: the flag says that the arrays hold `f32`; the caller keeps them alive.
            let (data, training) = unsafe { (data.borrow(), training.borrow()) };
            contestants::prepare_f32(library, operation, data, training)?
        } else {
            // SAFETY: the flag says that the arrays hold `f64`; the caller keeps them alive.
            let (data, training) = unsafe { (data.borrow(), training.borrow()) };
            contestants::prepare_f64(library, operation, data, training)?
        };
        let offered = job.is_some();
        JOB.set(job);
        Ok(json!({ "offered": offered }))
    })
}

/// A job that reads a file into arrays: the target, and all other numeric columns. Its answer is
/// the sum of each.
///
/// # Safety
/// Both arguments are C strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn prepare_read(path: *const c_char, target: *const c_char) -> Reply {
    // SAFETY: the caller passes C strings.
    let (path, target) = unsafe { (CStr::from_ptr(path), CStr::from_ptr(target)) };
    reply(|| {
        let (path, selection) = (
            path.to_str()?.to_owned(),
            Selection::target(target.to_str()?),
        );
        let read = move || Ok(Table::read(&path)?.select(&selection)?);
        let sums = |data: &Dataset| {
            let columns = data.x.columns().into_iter().chain([data.y.view()]);
            columns.map(|column| column.sum()).collect()
        };
        JOB.set(job(read, sums)?);
        Ok(json!({}))
    })
}

#[unsafe(no_mangle)]
extern "C" fn time_job(calls: usize) -> Reply {
    reply(|| Ok(json!({ "seconds": with_job(|job| job.time(calls))? })))
}

/// The values can be millions, so the reply gives their address, valid until `release_job`.
#[unsafe(no_mangle)]
extern "C" fn read_answer() -> Reply {
    reply(|| {
        let answer = with_job(|job| job.answer())?;
        let address = answer.values.as_ptr().expose_provenance();
        let place =
            json!({ "address": address, "length": answer.values.len(), "note": answer.note });
        ANSWER.set(answer.values);
        Ok(place)
    })
}

#[unsafe(no_mangle)]
extern "C" fn release_job() -> Reply {
    reply(|| {
        JOB.take();
        ANSWER.take();
        Ok(json!({}))
    })
}
