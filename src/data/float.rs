//! The float types of a model, `f64` and `f32`.
//!
//! Generic code would be compiled again in every user's crate. So the type is erased into an enum at
//! the door, and the numerics are compiled once, here.

use std::fmt::{Debug, Display, LowerExp};

use ndarray::{ArrayRef, ArrayView2, ArrayViewMut2, Axis, Dimension, Ix1, Ix2};

use crate::kernel::{source::Store, strided::Strided, values::Values};

/// A model's float type: `f64` or `f32`. Sums are taken in `f64` for both.
pub trait Float:
    Erase + Copy + Default + PartialOrd + Debug + Display + LowerExp + Into<f64> + Send + Sync + 'static
{
}

impl Float for f64 {}
impl Float for f32 {}

/// The dimension of a feature array: `Ix2` has a row for each observation, `Ix1` is one feature.
#[diagnostic::on_unimplemented(
    message = "an array of dimension `{Self}` cannot hold features",
    note = "features have one or two dimensions: for an `ArrayD`, call `into_dimensionality::<Ix2>()`"
)]
pub trait FeatureDim: AsMatrix + Dimension {}

impl FeatureDim for Ix1 {}
impl FeatureDim for Ix2 {}

/// The gap from 1 to the next number of `F`.
pub(crate) fn epsilon<F: Float>() -> f64 {
    F::SPACING
}

/// `value`, rounded to `F`.
pub(crate) fn rounded<F: Float>(value: f64) -> f64 {
    F::narrow(value).into()
}

/// The array as columns of either float type.
pub(crate) fn values<F: Float, D: FeatureDim>(array: &ArrayRef<F, D>) -> Values<'_> {
    Values::Array(F::erase(D::columns(array)))
}

/// An empty vector to write predictions to.
pub enum Output<'a> {
    F64(&'a mut Vec<f64>),
    F32(&'a mut Vec<f32>),
}

/// The private half of [`Float`]. Users cannot name it, and so cannot add a float type.
pub trait Erase: Sized {
    const SPACING: f64;
    fn narrow(value: f64) -> Self;
    fn erase(view: ArrayView2<'_, Self>) -> Strided<'_>;
    fn erase_rows(rows: &[Vec<Self>]) -> Store<'_>;
    fn erase_output(output: &mut Vec<Self>) -> Output<'_>;
    /// The view as a workspace, if it is precise enough to be one.
    fn workspace(view: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>>;
}

macro_rules! erase {
    ($float:ty, $variant:ident, $rows:ident, $workspace:expr) => {
        impl Erase for $float {
            const SPACING: f64 = <$float>::EPSILON as f64;

            #[inline(always)]
            fn narrow(value: f64) -> Self {
                value as $float
            }
            fn erase(view: ArrayView2<'_, Self>) -> Strided<'_> {
                Strided::$variant(view)
            }
            fn erase_rows(rows: &[Vec<Self>]) -> Store<'_> {
                Store::$rows(rows)
            }
            fn erase_output(output: &mut Vec<Self>) -> Output<'_> {
                Output::$variant(output)
            }
            fn workspace(view: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>> {
                $workspace(view)
            }
        }
    };
}
erase!(f64, F64, Rows64, Some);
erase!(f32, F32, Rows32, |_| None);

/// The private half of [`FeatureDim`].
pub trait AsMatrix: Sized {
    fn columns<F>(array: &ArrayRef<F, Self>) -> ArrayView2<'_, F>;
    fn columns_mut<F>(array: &mut ArrayRef<F, Self>) -> ArrayViewMut2<'_, F>;
}

impl AsMatrix for Ix1 {
    fn columns<F>(array: &ArrayRef<F, Self>) -> ArrayView2<'_, F> {
        array.view().insert_axis(Axis(1))
    }
    fn columns_mut<F>(array: &mut ArrayRef<F, Self>) -> ArrayViewMut2<'_, F> {
        array.view_mut().insert_axis(Axis(1))
    }
}

impl AsMatrix for Ix2 {
    fn columns<F>(array: &ArrayRef<F, Self>) -> ArrayView2<'_, F> {
        array.view()
    }
    fn columns_mut<F>(array: &mut ArrayRef<F, Self>) -> ArrayViewMut2<'_, F> {
        array.view_mut()
    }
}
