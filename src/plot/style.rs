//! The colours and the drawing surface that all charts share.

use plotters::coord::Shift;
use plotters::prelude::*;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// Blue and vermilion stay distinct under the common kinds of colour blindness.
pub(super) const POINT_COLOUR: RGBColor = RGBColor(0, 114, 178);
pub(super) const FIT_COLOUR: RGBColor = RGBColor(213, 94, 0);
pub(super) const INK: RGBColor = RGBColor(50, 50, 50);
pub(super) const GRID_COLOUR: RGBColor = RGBColor(225, 225, 225);

/// In pixels.
pub(super) const MARGIN: i32 = 20;

pub(super) fn fit_stroke() -> ShapeStyle {
    FIT_COLOUR.stroke_width(2)
}
