//! Remembers which rows of a table a model was fitted on, so that plots can label them.

use std::hash::{DefaultHasher, Hasher};
use std::sync::Arc;

/// The way from the rows of a fit back to those of a table that may have had more.
///
/// It only labels plots. So it is not saved, and does not tell two fits apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct TableRows(Option<Arc<Known>>);

#[derive(Debug)]

struct Known {
    /// For each row that was dropped, how many were kept above it.
    gaps: Vec<usize>,
    order: u64,
}

impl TableRows {
    /// `kept` are the table's rows in rising order, and `y` their targets.
    #[cfg_attr(not(feature = "io"), expect(dead_code))]
    pub fn new(kept: &[usize], y: impl Iterator<Item = f64>) -> Self {
        let mut gaps = Vec::new();
        for (index, &row) in kept.iter().enumerate() {
            gaps.resize(row - index, index);
        }
        let order = order_of(y);
        Self(Some(Arc::new(Known { gaps, order })))
    }

    /// The number in the table, from 1, of each row of a fit whose targets are `y`. It is `None`
    /// if there was no table, or if the rows have since been reordered or chosen from.
    #[cfg_attr(not(feature = "plot"), expect(dead_code))]
    pub fn numbers(&self, y: impl Iterator<Item = f64>) -> Option<impl Fn(usize) -> usize> {
        let known = self.0.as_ref().filter(|known| known.order == order_of(y))?;
        Some(|row| 1 + row + known.gaps.partition_point(|&gap| gap <= row))
    }
}

/// A digest of where `y` rises and falls, which taking logarithms or changing units leaves alone.
fn order_of(y: impl Iterator<Item = f64>) -> u64 {
    let (mut hasher, mut last, mut rises) = (DefaultHasher::new(), f64::NAN, 1_u64);
    for value in y {
        if rises.leading_zeros() == 0 {
            hasher.write_u64(std::mem::replace(&mut rises, 1));
        }
        (rises, last) = (rises << 1 | u64::from(value > last), value);
    }
    hasher.write_u64(rises);
    hasher.finish()
}

impl PartialEq for TableRows {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
