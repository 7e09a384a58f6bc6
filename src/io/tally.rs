//! The sums of some rows, and whether another row is their total or their mean.

/// A row with a label or a gap is a total if this many values add up to it, in half its columns...
pub(super) const MIN_EVIDENCE: usize = 3;
/// ...or this many in a quarter of them: the others may hold years, rates or keys.
const MIN_EVIDENCE_IN_FEW_COLUMNS: usize = 5;
/// A row of nothing but numbers needs this many, in most of its columns.
const MIN_UNLABELLED_EVIDENCE: usize = 8;

/// The rounding of a sum that was computed from the values as they are shown.
const EXACT: f64 = 1e-9;
/// The gap to a sum that was computed before the values were rounded for show.
const ROUNDED: f64 = 2e-3;
/// Such a near miss counts only if no value is over this share of it. In a series that doubles,
/// each value is nearly the sum of those before it.
const MAX_SHARE_IF_ROUNDED: f64 = 0.4;
/// A row is taken for a mean if a row of data would hit it less often than this.
const MAX_CHANCE: f64 = 1e-4;
/// The width, in standard deviations, of a flat distribution as high as the normal one: `√(2π)`.
const NORMAL_WIDTH: f64 = 2.5;

/// An entry for each column in each vector. Cells that are NaN add nothing.
#[derive(Clone)]
pub(super) struct Tally {
    rows: usize,
    sums: Vec<f64>,
    squares: Vec<f64>,
    non_zeros: Vec<f64>,
    /// The largest magnitude, and the next.
    largest: Vec<f64>,
    second: Vec<f64>,
}

impl Tally {
    pub fn new(width: usize) -> Self {
        let [sums, squares, non_zeros, largest, second] = [(); 5].map(|()| vec![0.0; width]);
        Self {
            rows: 0,
            sums,
            squares,
            non_zeros,
            largest,
            second,
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.sums.len());
    }

    /// Adds whole rows.
    pub fn add(&mut self, values: &[f64]) {
        let width = self.sums.len();
        let (sums, squares) = (&mut self.sums[..width], &mut self.squares[..width]);
        let (largest, second) = (&mut self.largest[..width], &mut self.second[..width]);
        let non_zeros = &mut self.non_zeros[..width];
        for row in values.chunks_exact(width) {
            for j in 0..width {
                let value = if row[j].is_nan() { 0.0 } else { row[j] };
                sums[j] += value;
                squares[j] += value * value;
                non_zeros[j] += if value == 0.0 { 0.0 } else { 1.0 };
                if value.abs() > second[j] {
                    second[j] = largest[j].min(value.abs());
                    largest[j] = largest[j].max(value.abs());
                }
            }
        }
        self.rows += values.len() / width;
    }

    /// The tally of the others, given one of its rows.
    pub fn without(&self, row: &[f64]) -> Self {
        let mut others = self.clone();
        others.rows -= 1;
        for (j, &value) in row
            .iter()
            .enumerate()
            .filter(|(_, value)| value.abs() > 0.0)
        {
            others.sums[j] -= value;
            others.squares[j] -= value * value;
            others.non_zeros[j] -= 1.0;
            if value.abs() == self.largest[j] {
                others.largest[j] = self.second[j];
            }
        }
        others
    }

    /// The largest magnitude in a column, if it is enough of the sum to be the total of the others.
    pub fn outstanding(&self, column: usize) -> Option<f64> {
        // A grand total is a third of the sum where there are subtotals too.
        Some(self.largest[column]).filter(|&size| 4.0 * size > self.sums[column].abs())
    }

    /// The columns in which both `row` and these rows have numbers.
    fn shared(&self, row: &[f64]) -> impl Iterator<Item = usize> {
        (0..row.len()).filter(move |&j| !row[j].is_nan() && self.non_zeros[j] > 0.0)
    }

    /// Whether these are one row, and the labelled `row` mostly repeats it, as its total would.
    pub fn is_just(&self, row: &[f64]) -> bool {
        let repeats = || self.shared(row).filter(|&j| row[j] == self.sums[j]).count();
        self.rows == 1 && is_labelled(row) && 2 * repeats() > self.shared(row).count()
    }

    /// How many values add up to `row`, when each is there so many `times`; or 0 if they are too
    /// few to rule out chance.
    pub fn evidence(&self, row: &[f64], times: f64) -> usize {
        let (mut columns, mut matches, mut evidence, mut has_counter) = (0, 0, 0, false);
        for j in self.shared(row) {
            columns += 1;
            let (gap, share) = (
                (self.sums[j] / times / row[j] - 1.0).abs(),
                self.largest[j] / row[j].abs(),
            );
            let is_near = |wanted: f64| (share - wanted).abs() <= EXACT;
            let is_sum = gap <= EXACT && share < 1.0 && !is_near(0.5)
                || gap <= ROUNDED && share < MAX_SHARE_IF_ROUNDED;
            // Among many columns of rare counts, some add up by chance.
            let values = self.non_zeros[j] as usize;
            if is_sum && 2 * values >= self.rows {
                matches += 1;
                // 1, 2, 3 adds up in every column that counts the rows.
                match values == 2 && is_near(2.0 / 3.0) {
                    true => has_counter = true,
                    false => evidence += values / (times * times) as usize,
                }
            }
        }
        evidence += usize::from(has_counter);
        let is_enough = if is_labelled(row) {
            2 * matches >= columns && evidence >= MIN_EVIDENCE
                || 4 * matches >= columns && evidence >= MIN_EVIDENCE_IN_FEW_COLUMNS
        } else {
            2 * matches > columns && evidence >= MIN_UNLABELLED_EVIDENCE
        };
        if is_enough { evidence } else { 0 }
    }

    /// Whether the labelled `row` is the mean to every digit that it shows, and those are too many
    /// for chance.
    pub fn has_mean(&self, row: &[f64]) -> bool {
        let (rows, mut chance) = (self.rows as f64, 1.0);
        let is_mean = self.shared(row).all(|j| {
            let decimals = row[j]
                .to_string()
                .split_once('.')
                .map_or(0, |(_, it)| it.len());
            let (mean, step) = (self.sums[j] / rows, 0.1_f64.powi(decimals as i32));
            let deviation = (self.squares[j] / rows - mean * mean).sqrt();
            chance *= (step / (NORMAL_WIDTH * deviation)).min(1.0);
            (row[j] - mean).abs() <= step / 2.0 + EXACT * deviation
        });
        is_labelled(row) && is_mean && chance < MAX_CHANCE
    }
}

fn is_labelled(row: &[f64]) -> bool {
    row.iter().any(|value| value.is_nan())
}
