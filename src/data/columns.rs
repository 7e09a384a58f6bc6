//! Features that are kept as separate columns, as in a data frame.

use std::fmt;
use std::ops::Range;

use ndarray::{ArrayBase, ArrayRef1, ArrayView1, Axis, Data, Ix1, aview1, s};

use super::inputs::{Features, Readable, Targets, check_even};
use crate::error::Result;
use crate::kernel::{
    source::{Part, Source, Span, Store},
    strided::Strided,
    values::Values,
};
use crate::linalg::arch::{Arch, vectorized};

/// Features as borrowed columns, each of any primitive number type or of `bool`.
///
/// They are read where they are, with no copy. Each keeps the rounding of its own type in the rank
/// rule, and integers are exact up to 2⁵³. The target decides the model's float type.
///
/// ```
/// use ndarray_ols::{Columns, LinearRegression};
///
/// let (area, rooms) = (vec![50.0_f32, 80.0, 65.0, 120.0], vec![2_u8, 3, 4, 4]);
/// let price = vec![130.0, 200.0, 180.0, 290.0];
/// let model = LinearRegression::fit(&Columns::new().with(&area).with(&rooms), &price)?;
/// assert_eq!(format!("{model:.1}"), "y = 2.0x0 + 10.0x1 + 10.0");
/// # Ok::<(), ndarray_ols::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Columns<'a>(Vec<Numbers<'a>>);

impl<'a> Columns<'a> {
    /// No columns yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column: a `Vec`, slice or array, or a 1-D array or view. The verb checks that all
    /// have one length.
    pub fn with(mut self, column: &'a (impl NumberColumn + ?Sized)) -> Self {
        self.0.push(column.numbers());
        self
    }
}

impl<'a, C: NumberColumn + ?Sized> FromIterator<&'a C> for Columns<'a> {
    fn from_iter<I: IntoIterator<Item = &'a C>>(columns: I) -> Self {
        columns.into_iter().fold(Self::new(), Self::with)
    }
}

impl fmt::Debug for Columns<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Columns")
            .field("shape", &self.shape())
            .finish_non_exhaustive()
    }
}

impl Source for Columns<'_> {
    fn shape(&self) -> (usize, usize) {
        (self.0.first().map_or(0, Numbers::len), self.0.len())
    }

    fn fill(&self, rows: Range<usize>, columns: Range<usize>, out: &mut [f64], stride: usize) {
        for (j, column) in self.0[columns].iter().enumerate() {
            column.copy(rows.start, &mut out[j * stride..][..rows.len()]);
        }
    }

    fn spacing(&self, column: usize) -> f64 {
        match self.0[column] {
            Numbers::F32(_) => f32::EPSILON.into(),
            _ => f64::EPSILON,
        }
    }

    fn array(&self, column: usize) -> Option<Strided<'_>> {
        match self.0[column] {
            Numbers::F64(column) => Some(Strided::F64(column.reborrow().insert_axis(Axis(1)))),
            Numbers::F32(column) => Some(Strided::F32(column.reborrow().insert_axis(Axis(1)))),
            _ => None,
        }
    }

    fn spans(&self, columns: Range<usize>) -> Vec<Span> {
        self.0[columns].iter().filter_map(Numbers::span).collect()
    }
}

impl<F> Readable<F> for Columns<'_> {
    fn values(&self) -> Result<Values<'_>> {
        check_even("column", self.0.iter().map(Numbers::len))?;
        Ok(Values::Filled(Part::of(Store::Columns(self))))
    }
}
impl<F> Features<F> for Columns<'_> {}
impl Targets<f64> for Columns<'_> {}

/// What [`Columns::with`] takes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a column of numbers",
    note = "a column is a `Vec`, slice, array or 1-D view of a primitive number type or of `bool`",
    note = "for another container, pass its slice: `&values[..]`"
)]
pub trait NumberColumn {
    fn numbers(&self) -> Numbers<'_>;
}

pub trait Primitive: Sized {
    fn erase(column: ArrayView1<'_, Self>) -> Numbers<'_>;
}

impl<T: Primitive> NumberColumn for [T] {
    fn numbers(&self) -> Numbers<'_> {
        T::erase(aview1(self))
    }
}

impl<T: Primitive> NumberColumn for Vec<T> {
    fn numbers(&self) -> Numbers<'_> {
        self[..].numbers()
    }
}

impl<T: Primitive, const N: usize> NumberColumn for [T; N] {
    fn numbers(&self) -> Numbers<'_> {
        self[..].numbers()
    }
}

impl<T: Primitive> NumberColumn for ArrayRef1<T> {
    fn numbers(&self) -> Numbers<'_> {
        T::erase(self.view())
    }
}

impl<T: Primitive, S: Data<Elem = T>> NumberColumn for ArrayBase<S, Ix1> {
    fn numbers(&self) -> Numbers<'_> {
        T::erase(self.view())
    }
}

impl<C: NumberColumn + ?Sized> NumberColumn for &C {
    fn numbers(&self) -> Numbers<'_> {
        C::numbers(self)
    }
}

macro_rules! numbers {
    ($($variant:ident($type:ty $(as $step:ty)?)),*) => {
        /// One column, of whichever type.
        #[derive(Clone, Copy)]
        pub enum Numbers<'a> {
            $($variant(ArrayView1<'a, $type>),)*
        }

        $(impl Primitive for $type {
            fn erase(column: ArrayView1<'_, Self>) -> Numbers<'_> {
                Numbers::$variant(column)
            }
        })*

        impl Numbers<'_> {
            pub(crate) fn len(&self) -> usize {
                match self {
                    $(Self::$variant(column) => column.len(),)*
                }
            }

            /// Fills `out` with the values from row `top` on.
            pub(crate) fn copy(&self, top: usize, out: &mut [f64]) {
                match self {
                    $(Self::$variant(column) => convert(column, top, out, |value| value $(as $step)? as f64),)*
                }
            }

            pub(crate) fn span(&self) -> Option<Span> {
                match self {
                    $(Self::$variant(column) => column.as_slice().map(Span::of),)*
                }
            }
        }
    };
}
numbers!(
    F64(f64),
    F32(f32),
    Bool(bool as u8),
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    I128(i128),
    Isize(isize),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64),
    U128(u128),
    Usize(usize)
);

#[inline]
fn convert<T: Copy>(
    column: &ArrayView1<'_, T>,
    top: usize,
    out: &mut [f64],
    widen: impl Fn(T) -> f64,
) {
    let rows = top..top + out.len();
    match column.as_slice() {
        Some(values) => vectorized(
            Arch::best(),
            #[inline(always)]
            || {
                out.iter_mut()
                    .zip(&values[rows])
                    .for_each(|(out, &value)| *out = widen(value))
            },
        ),
        None => out
            .iter_mut()
            .zip(column.slice(s![rows]))
            .for_each(|(out, &value)| *out = widen(value)),
    }
}
