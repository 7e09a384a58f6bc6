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
        let has_many_targets = y.shape().1 != 1;
        let mut missing = Vec::new();
        for (row, probe) in probes.iter_mut().enumerate() {
            let weight = self.weight(row);
            let of_targets = match has_many_targets {
                true => (0..y.shape().1).map(|j| 0.0 * y.get(row, j)).sum(),
                false => self.target(row),
            };
            if *probe == 0.0 && of_targets.is_finite() && !weight.is_nan() {
                *probe = weight;
                continue;
            }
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
