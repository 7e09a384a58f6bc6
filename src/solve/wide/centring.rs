//! Scales, centres and weights the columns of a wide design where they lie.

use ndarray::{ArrayView1, ArrayViewMut1, ArrayViewMut2};

use crate::kernel::{block::Affine, threads::Engine};
use crate::linalg::arch::vectorized;

pub(super) struct Centring<'a> {
    pub roots: &'a [f64],
    pub weight: f64,
    pub is_centred: bool,
    pub engine: Engine,
}

impl Centring<'_> {
    /// Row by row, so that every layout gets the same arithmetic.
    pub fn apply(
        &self,
        mut columns: ArrayViewMut2<'_, f64>,
        maps: &mut [Affine],
        shifts: &mut [f64],
        norms: &mut [f64],
    ) {
        let (width, mut spare) = (maps.len(), Vec::new());
        let scales: Vec<f64> = maps.iter().map(|map| map.scale).collect();
        let mut origins = vec![0.0; width];
        if self.is_centred {
            // The heaviest row is within √n standard deviations of the mean.
            let heaviest =
                (0..self.roots.len()).max_by(|&a, &b| self.roots[a].total_cmp(&self.roots[b]));
            let first = columns.row(heaviest.unwrap_or(0));
            origins = first
                .iter()
                .zip(&scales)
                .map(|(x, scale)| x * scale)
                .collect();
            for (row, root) in columns.rows_mut().into_iter().zip(self.roots) {
                let share = root * root / self.weight;
                self.on_slice(
                    row,
                    &mut spare,
                    #[inline(always)]
                    |row| {
                        for (((shift, x), scale), origin) in
                            shifts.iter_mut().zip(row).zip(&scales).zip(&origins)
                        {
                            *shift += share * (*x * scale - origin);
                        }
                    },
                );
            }
        }
        for (row, &root) in columns.rows_mut().into_iter().zip(self.roots) {
            self.on_slice(
                row,
                &mut spare,
                #[inline(always)]
                |row| {
                    let centres = scales.iter().zip(&origins).zip(&*shifts);
                    for ((x, squares), ((scale, origin), shift)) in
                        row.iter_mut().zip(&mut *norms).zip(centres)
                    {
                        *x = (*x * scale - origin - shift) * root;
                        *squares += *x * *x;
                    }
                },
            );
        }
        norms
            .iter_mut()
            .for_each(|squares| *squares = squares.sqrt());
        maps.iter_mut()
            .zip(origins)
            .for_each(|(map, origin)| map.origin = origin);
    }

    /// Runs a vectorised loop on a row, by way of `spare` if it is not contiguous.
    fn on_slice(
        &self,
        mut row: ArrayViewMut1<'_, f64>,
        spare: &mut Vec<f64>,
        change: impl FnOnce(&mut [f64]),
    ) {
        if let Some(row) = row.as_slice_mut() {
            return vectorized(
                self.engine.arch,
                #[inline(always)]
                || change(row),
            );
        }
        spare.clear();
        spare.extend(&row);
        change(spare);
        row.assign(&ArrayView1::from(&*spare));
    }
}
