//! Rows with a NaN, found once and from then on treated as rows of weight zero.

use super::check::check_row;
use super::design::Design;
use super::linear::Linear;
use crate::error::{Input, Result};

impl Design<'_> {
    /// The design with each row dropped that has a NaN among its features, targets or weight.
    /// An infinity in any other row is still an error.
    pub fn without_missing(self) -> Result<Self> {
        // Zero times a row is NaN exactly if the row is not finite, and costs only a prediction.
        let mut probes = Linear::zero(self.features())
            .evaluate::<f64>(self.x(), self.engine)?
            .0;
        let (y, mut cells) = (self.y(), vec![0.0; self.columns()]);
        for target in 0..y.shape().1 {
            y.zip_column(target, &mut probes, |probe, y| *probe += 0.0 * y);
        }
        match self.weights() {
            Some(weights) => weights.zip_column(0, &mut probes, |probe, weight| *probe += weight),
            None => probes.iter_mut().for_each(|probe| *probe += 1.0),
        }
        let mut missing = Vec::new();
        for (row, probe) in probes.iter_mut().enumerate().filter(|(_, it)| it.is_nan()) {
            let weight = self.weight(row);
            self.read_row(row, &mut cells);
            if !weight.is_nan() && !cells.iter().any(|cell| cell.is_nan()) {
                check_row(self.x(), row, Input::X)?;
                check_row(&y, row, Input::Y)?;
            }
            *probe = 0.0;
            missing.push(row);
        }
        Ok(if missing.is_empty() {
            self
        } else {
            self.with_missing(missing, probes)
        })
    }
}
