//! Rows of interleaved groups, held back until each group has a chunk of them.
//!
//! Handing each row straight to its group would wait on the memory for every one.

use ndarray_ols::ndarray::ArrayView2;

/// A chunk this long makes the cost of factoring and merging it small.
const WANTED_GROUP_ROWS: usize = 1024;
/// For each call and each partition at work. Beyond some thousands of groups, chunks get shorter.
const MAX_BYTES: usize = 256 << 20;

#[derive(Debug)]
pub(crate) struct Sorter {
    width: usize,
    /// Row after row.
    cells: Vec<f64>,
    groups: Vec<usize>,
}

impl Sorter {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            cells: Vec::new(),
            groups: Vec::new(),
        }
    }

    #[inline]
    pub fn push(&mut self, group: usize, row: impl IntoIterator<Item = f64>) {
        self.cells.extend(row);
        self.groups.push(group);
    }

    pub fn is_full(&self, n_groups: usize) -> bool {
        // A row has its group and, while sorting, its place.
        let row_bytes = self.width * size_of::<f64>() + 2 * size_of::<usize>();
        self.groups.len() >= (n_groups * WANTED_GROUP_ROWS).min(MAX_BYTES / row_bytes)
    }

    /// Hands each group its rows, in the order in which they came, and forgets them.
    pub fn drain<E>(
        &mut self,
        n_groups: usize,
        mut take: impl FnMut(usize, ArrayView2<f64>) -> Result<(), E>,
    ) -> Result<(), E> {
        // A counting sort: each group's place moves from the start of its rows to their end.
        let mut places = vec![0; n_groups];
        self.groups.iter().for_each(|&group| places[group] += 1);
        places
            .iter_mut()
            .fold(0, |start, place| start + std::mem::replace(place, start));
        let mut order = vec![0; self.groups.len()];
        for (row, &group) in self.groups.iter().enumerate() {
            order[places[group]] = row;
            places[group] += 1;
        }

        let (mut start, mut chunk) = (0, Vec::new());
        for (group, end) in places.into_iter().enumerate() {
            for rows in order[start..end].chunks(2 * WANTED_GROUP_ROWS) {
                chunk.clear();
                for row in rows {
                    chunk.extend_from_slice(&self.cells[row * self.width..][..self.width]);
                }
                let matrix = ArrayView2::from_shape((rows.len(), self.width), &chunk);
                take(group, matrix.expect("whole rows"))?;
            }
            start = end;
        }
        self.cells.clear();
        self.groups.clear();
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.cells.capacity() * size_of::<f64>() + self.groups.capacity() * size_of::<usize>()
    }
}
