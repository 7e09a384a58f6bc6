//! A prepared call that can be timed, with the loop on this side of the language boundary.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

pub type Fallible<T> = Result<T, Box<dyn Error>>;

/// A job, or `None` if the library does not offer the operation on such data.
pub type Prepared = Fallible<Option<Box<dyn Job>>>;

/// What a call returned, in a form that the harness can check.
pub struct Answer {
    pub values: Vec<f64>,
    /// How it was computed, where the library says.
    pub note: String,
}

impl<F: Into<f64>> FromIterator<F> for Answer {
    fn from_iter<I: IntoIterator<Item = F>>(values: I) -> Self {
        Self {
            values: values.into_iter().map(Into::into).collect(),
            note: String::new(),
        }
    }
}

pub trait Job {
    /// Makes the call `calls` times and returns the seconds that they took together.
    fn time(&mut self, calls: usize) -> Fallible<f64>;

    /// The result of the latest call.
    fn answer(&self) -> Fallible<Answer>;
}

/// A job that times `call` alone; `read` converts its result afterwards.
pub fn job<T: 'static>(
    call: impl Fn() -> Fallible<T> + 'static,
    read: impl Fn(&T) -> Answer + 'static,
) -> Prepared {
    Ok(Some(Box::new(Call {
        call,
        read,
        latest: None,
    })))
}

/// A job whose call returns one number.
pub fn scalar_job<F: Copy + Into<f64> + 'static>(
    call: impl Fn() -> Fallible<F> + 'static,
) -> Prepared {
    job(call, |&value| Answer::from_iter([value]))
}

struct Call<C, R, T> {
    call: C,
    read: R,
    latest: Option<T>,
}

impl<C: Fn() -> Fallible<T>, R: Fn(&T) -> Answer, T> Job for Call<C, R, T> {
    fn time(&mut self, calls: usize) -> Fallible<f64> {
        self.latest = None;
        let start = Instant::now();
        for _ in 0..calls {
            // Hiding the closure hides its inputs, so no work can be hoisted out of the loop.
            self.latest = Some(black_box(black_box(&self.call)()?));
        }
        Ok(start.elapsed().as_secs_f64())
    }

    fn answer(&self) -> Fallible<Answer> {
        Ok((self.read)(
            self.latest.as_ref().ok_or("no call has been made")?,
        ))
    }
}
