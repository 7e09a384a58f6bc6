//! The kinds of data that the verbs take. Each is borrowed, and none is copied.

use std::rc::Rc;
use std::sync::Arc;

use ndarray::{ArrayBase, ArrayRef, ArrayView1, ArrayView2, Data, Ix1, Ix2, aview1};

use super::float::{FeatureDim, Float, values};
use crate::error::{Error, Result};
use crate::kernel::{
    source::{Part, Store},
    values::Values,
};

/// The `x` of a verb: a row for each observation and a column for each feature.
///
/// | type | is |
/// |---|---|
/// | a 2-D array or view, with any strides | rows by features |
/// | `Vec<Vec<F>>`, or a `Vec`, slice or array of `[F; N]` | a list of rows |
/// | [`Columns`](crate::Columns) | separate columns, of any number types |
/// | a 1-D array or view, or a `Vec`, slice or array of `F` | one feature |
///
/// `F` is the model's float type, and that of the [`Target`]. Mixing two is a compile error:
///
/// ```compile_fail,E0277
/// ndarray_ols::LinearRegression::fit(&[1.0_f32, 2.0], &[1.0_f64, 2.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the features of a model of `{F}`",
    label = "not features of `{F}`",
    note = "x and y must have one float type, `f64` or `f32`: convert one with `mapv`, or give x as `Columns`, which takes any number types",
    note = "an array of another version of ndarray is another type: use `ndarray_ols::ndarray`, or view its slice with `ArrayView2::from_shape`",
    note = "features are a 1-D or 2-D array, `Vec<Vec<_>>`, a slice of numbers or of `[_; N]`, or `Columns`"
)]
pub trait Features<F>: Readable<F> {}

/// The `y` of a verb: a value for each row, as a 1-D array or view, or a `Vec`, slice or array.
/// [`Weighted`] adds a weight to each. A 2-D array is [`Targets`], and does not compile here:
///
/// ```compile_fail,E0277
/// use ndarray_ols::{LinearRegression, ndarray::array};
/// LinearRegression::fit(&[1.0, 2.0], &array![[1.0], [2.0]]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the target of a model of `{F}`",
    label = "not one column of `{F}`",
    note = "a 2-D y is many targets: use `fit_multi`, or take one with `y.column(0)`",
    note = "x, y and the weights must have one float type, `f64` or `f32`: convert with `mapv`",
    note = "an array of another version of ndarray is another type: use `ndarray_ols::ndarray`, or pass `y.as_slice()`"
)]
pub trait Target<F>: Readable<F> {}

/// The `ys` of [`fit_multi`](crate::Params::fit_multi): a column for each target, in any of the
/// forms of [`Features`] that have several. [`Weighted`] adds a weight to each row.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the many targets of a model of `{F}`",
    note = "many targets are a 2-D array, `Vec<Vec<_>>`, a slice of `[_; N]`, or `Columns`; for one target use `fit`",
    note = "x and the targets must have one float type, `f64` or `f32`: convert one with `mapv`"
)]
pub trait Targets<F>: Readable<F> {}

/// The features of one observation: a 1-D array or view, or a `Vec`, slice or array.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be one row for a model of `{F}`",
    note = "a row is a slice or a 1-D view of `{F}`, such as `x.row(0)`; for many rows use `predict` or `update`"
)]
pub trait Row<F>: Listed<F> {}

/// The private half of the traits above. Users cannot name it, and so cannot implement them.
pub trait Readable<F> {
    fn values(&self) -> Result<Values<'_>>;

    fn weights(&self) -> Option<Values<'_>> {
        None
    }

    /// All the cells, if they are one contiguous row. Such calls take a shorter way.
    #[inline]
    fn single_row(&self) -> Option<&[F]> {
        None
    }
}

/// The private half of [`Row`].
pub trait Listed<F> {
    fn list(&self) -> ArrayView1<'_, F>;
}

/// A target with a weight for each row, for any verb that takes a target.
///
/// The weight multiplies the row's squared residual. So a weight of 2 counts a row twice in the
/// coefficients, and a weight of 0 drops it.
///
/// ```
/// use ndarray_ols::{LinearRegression, Weighted};
///
/// let (x, y, weights) = ([1.0, 2.0, 3.0], [2.0, 4.0, 9.0], [1.0, 1.0, 0.0]);
/// let model = LinearRegression::fit(&x, &Weighted::new(&y, &weights))?;
/// assert_eq!(format!("{model:.1}"), "y = 2.0x + 0.0");
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Debug)]
pub struct Weighted<'a, Y: ?Sized, F> {
    y: &'a Y,
    weights: ArrayView1<'a, F>,
}

impl<'a, Y: ?Sized, F: Float> Weighted<'a, Y, F> {
    /// `y` is a [`Target`] or [`Targets`]. The weights take any form that a [`Row`] does; the verb
    /// checks that there is one for each row, and that none is negative.
    pub fn new(y: &'a Y, weights: &'a (impl Row<F> + ?Sized)) -> Self {
        Self {
            y,
            weights: weights.list(),
        }
    }
}

impl<Y: ?Sized, F> Clone for Weighted<'_, Y, F> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<Y: ?Sized, F> Copy for Weighted<'_, Y, F> {}

impl<F: Float, Y: Readable<F> + ?Sized> Readable<F> for Weighted<'_, Y, F> {
    fn values(&self) -> Result<Values<'_>> {
        if self.y.weights().is_some() {
            return Err(Error::invalid(
                "the number of sets of weights",
                2,
                "1: multiply them together",
            ));
        }
        self.y.values()
    }
    fn weights(&self) -> Option<Values<'_>> {
        Some(values(&self.weights))
    }
}
impl<F: Float, Y: Target<F> + ?Sized> Target<F> for Weighted<'_, Y, F> {}
impl<F: Float, Y: Targets<F> + ?Sized> Targets<F> for Weighted<'_, Y, F> {}

impl<F: Float, D: FeatureDim> Readable<F> for ArrayRef<F, D> {
    #[inline]
    fn values(&self) -> Result<Values<'_>> {
        Ok(values(self))
    }
    #[inline]
    fn single_row(&self) -> Option<&[F]> {
        self.as_slice().filter(|_| self.shape()[0] == 1)
    }
}
impl<F: Float, D: FeatureDim> Features<F> for ArrayRef<F, D> {}
impl<F: Float> Target<F> for ArrayRef<F, Ix1> {}
impl<F: Float> Targets<F> for ArrayRef<F, Ix2> {}
impl<F: Float> Row<F> for ArrayRef<F, Ix1> {}
impl<F: Float> Listed<F> for ArrayRef<F, Ix1> {
    #[inline]
    fn list(&self) -> ArrayView1<'_, F> {
        self.view()
    }
}

impl<F: Float> Readable<F> for [F] {
    #[inline]
    fn values(&self) -> Result<Values<'_>> {
        Ok(Values::Array(F::erase(
            aview1(self).insert_axis(ndarray::Axis(1)),
        )))
    }
    #[inline]
    fn single_row(&self) -> Option<&[F]> {
        (self.len() == 1).then_some(self)
    }
}
impl<F: Float> Features<F> for [F] {}
impl<F: Float> Target<F> for [F] {}
impl<F: Float> Row<F> for [F] {}
impl<F: Float> Listed<F> for [F] {
    #[inline]
    fn list(&self) -> ArrayView1<'_, F> {
        aview1(self)
    }
}

impl<F: Float, const N: usize> Readable<F> for [[F; N]] {
    fn values(&self) -> Result<Values<'_>> {
        let rows = ArrayView2::from_shape((self.len(), N), self.as_flattened());
        Ok(Values::Array(F::erase(rows.expect("whole rows"))))
    }
}
impl<F: Float, const N: usize> Features<F> for [[F; N]] {}
impl<F: Float, const N: usize> Targets<F> for [[F; N]] {}

impl<F: Float> Readable<F> for [Vec<F>] {
    fn values(&self) -> Result<Values<'_>> {
        separate_rows(F::erase_rows(self))
    }
}
impl<F: Float> Features<F> for [Vec<F>] {}
impl<F: Float> Targets<F> for [Vec<F>] {}

fn separate_rows(rows: Store<'_>) -> Result<Values<'_>> {
    match rows {
        Store::Rows64(rows) => check_even("row", rows.iter().map(Vec::len)),
        Store::Rows32(rows) => check_even("row", rows.iter().map(Vec::len)),
        Store::Columns(_) => Ok(()),
    }?;
    Ok(Values::Filled(Part::of(rows)))
}

/// Checks that the rows, or the columns, of a matrix have one length.
pub(super) fn check_even(
    part: &'static str,
    mut lengths: impl Iterator<Item = usize>,
) -> Result<()> {
    let expected = lengths.next().unwrap_or(0);
    match lengths.enumerate().find(|&(_, len)| len != expected) {
        Some((before, len)) => Err(Error::Uneven {
            part,
            index: before + 1,
            len,
            expected,
        }),
        None => Ok(()),
    }
}

/// Gives a container the traits of what it holds, which `$inner` reaches from `$this`.
macro_rules! as_its_contents {
    ([$($generics:tt)*] $container:ty => $contents:ty, |$this:ident| $inner:expr) => {
        impl<F, $($generics)*> Readable<F> for $container where $contents: Readable<F> {
            #[inline]
            fn values(&self) -> Result<Values<'_>> {
                let $this = self;
                <$contents as Readable<F>>::values($inner)
            }
            #[inline]
            fn weights(&self) -> Option<Values<'_>> {
                let $this = self;
                <$contents as Readable<F>>::weights($inner)
            }
            #[inline]
            fn single_row(&self) -> Option<&[F]> {
                let $this = self;
                <$contents as Readable<F>>::single_row($inner)
            }
        }
        impl<F, $($generics)*> Listed<F> for $container where $contents: Listed<F> {
            #[inline]
            fn list(&self) -> ArrayView1<'_, F> {
                let $this = self;
                <$contents as Listed<F>>::list($inner)
            }
        }
        #[diagnostic::do_not_recommend]
        impl<F, $($generics)*> Features<F> for $container where $contents: Features<F> {}
        #[diagnostic::do_not_recommend]
        impl<F, $($generics)*> Target<F> for $container where $contents: Target<F> {}
        #[diagnostic::do_not_recommend]
        impl<F, $($generics)*> Targets<F> for $container where $contents: Targets<F> {}
        #[diagnostic::do_not_recommend]
        impl<F, $($generics)*> Row<F> for $container where $contents: Row<F> {}
    };
}
as_its_contents!([A, S: Data<Elem = A>, D] ArrayBase<S, D, A> => ArrayRef<A, D>, |array| array);
as_its_contents!([T] Vec<T> => [T], |vector| vector);
as_its_contents!([T, const N: usize] [T; N] => [T], |array| array);
as_its_contents!([T: ?Sized] &T => T, |pointer| pointer);
as_its_contents!([T: ?Sized] &mut T => T, |pointer| pointer);
as_its_contents!([T: ?Sized] Box<T> => T, |pointer| pointer);
as_its_contents!([T: ?Sized] Rc<T> => T, |pointer| pointer);
as_its_contents!([T: ?Sized] Arc<T> => T, |pointer| pointer);
