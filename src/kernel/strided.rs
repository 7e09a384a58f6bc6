//! An array of `f64` or `f32`, with its type erased.

use ndarray::{ArrayBase, Ix2, ViewRepr};

/// An array of either float type, with any strides. The kernels read it in place.
#[derive(Clone, Copy)]
pub enum Strided<'a> {
    F64(View<'a, f64>),
    F32(View<'a, f32>),
}

/// An `ArrayView2` with its element type spelled out, which lets its lifetime shrink as a
/// reference's does.
type View<'a, T> = ArrayBase<ViewRepr<&'a T>, Ix2, T>;

/// Evaluates `$body` with `$view` bound to the typed view.
macro_rules! with_view {
    ($array:expr, $view:ident => $body:expr) => {
        match $array {
            $crate::kernel::strided::Strided::F64($view) => $body,
            $crate::kernel::strided::Strided::F32($view) => $body,
        }
    };
}
pub(super) use with_view;

#[inline(always)]
pub(super) fn widen(value: impl Into<f64>) -> f64 {
    value.into()
}
