//! The element types and array dimensions that the API accepts.
//!
//! Both are erased at the door, so the numerical code is compiled once, in this crate.

use std::fmt::{Debug, Display, LowerExp};

use ndarray::{ArrayRef, ArrayView2, ArrayViewMut2, Axis, Dimension, Ix1, Ix2};

use crate::kernel::Values;

/// An element type: `f64` or `f32`. Sums are taken in `f64` for both.
pub trait Float:
    sealed::Float
    + Copy
    + Default
    + PartialOrd
    + Debug
    + Display
    + LowerExp
    + Into<f64>
    + Send
    + Sync
    + 'static
{
}

impl Float for f64 {}
impl Float for f32 {}

/// The dimension of a feature array: `Ix2` has a row for each observation, `Ix1` is one feature.
pub trait FeatureDim: sealed::FeatureDim + Dimension {}

impl FeatureDim for Ix1 {}
impl FeatureDim for Ix2 {}

/// The spacing of `F` at 1.
pub(crate) fn epsilon<F: Float>() -> f64 {
    values::<F, Ix1>(&ndarray::aview1(&[])).epsilon()
}

/// `value`, rounded to `F`.
pub(crate) fn rounded<F: Float>(value: f64) -> f64 {
    F::narrow(value).into()
}

/// The array as columns of either float type.
pub(crate) fn values<F: Float, D: FeatureDim>(array: &ArrayRef<F, D>) -> Values<'_> {
    F::erase(D::columns(array))
}

pub(crate) mod sealed {
    use super::*;
    use crate::error::Result;
    use crate::kernel::Engine;
    use crate::predictor::Predictor;

    pub trait Float: Sized {
        fn narrow(value: f64) -> Self;
        fn erase(view: ArrayView2<'_, Self>) -> Values<'_>;
        /// The view as a workspace, if it is precise enough to be one.
        fn workspace(view: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>>;
        fn predict(predictor: &Predictor, x: Values<'_>, engine: Engine) -> Result<Vec<Self>>;
    }

    impl Float for f64 {
        #[inline(always)]
        fn narrow(value: f64) -> Self {
            value
        }
        fn erase(view: ArrayView2<'_, Self>) -> Values<'_> {
            Values::F64(view)
        }
        fn workspace(view: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>> {
            Some(view)
        }
        fn predict(predictor: &Predictor, x: Values<'_>, engine: Engine) -> Result<Vec<Self>> {
            predictor.predict(x, engine)
        }
    }

    impl Float for f32 {
        #[inline(always)]
        fn narrow(value: f64) -> Self {
            value as f32
        }
        fn erase(view: ArrayView2<'_, Self>) -> Values<'_> {
            Values::F32(view)
        }
        fn workspace(_: ArrayViewMut2<'_, Self>) -> Option<ArrayViewMut2<'_, f64>> {
            None
        }
        fn predict(predictor: &Predictor, x: Values<'_>, engine: Engine) -> Result<Vec<Self>> {
            predictor.predict(x, engine)
        }
    }

    pub trait FeatureDim: Sized {
        fn columns<F>(array: &ArrayRef<F, Self>) -> ArrayView2<'_, F>;
        fn columns_mut<F>(array: &mut ArrayRef<F, Self>) -> ArrayViewMut2<'_, F>;
    }

    impl FeatureDim for Ix1 {
        fn columns<F>(array: &ArrayRef<F, Self>) -> ArrayView2<'_, F> {
            array.view().insert_axis(Axis(1))
        }
        fn columns_mut<F>(array: &mut ArrayRef<F, Self>) -> ArrayViewMut2<'_, F> {
            array.view_mut().insert_axis(Axis(1))
        }
    }

    impl FeatureDim for Ix2 {
        fn columns<F>(array: &ArrayRef<F, Self>) -> ArrayView2<'_, F> {
            array.view()
        }
        fn columns_mut<F>(array: &mut ArrayRef<F, Self>) -> ArrayViewMut2<'_, F> {
            array.view_mut()
        }
    }
}
