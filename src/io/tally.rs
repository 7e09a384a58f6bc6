//! The sums of some rows, and how likely it is that another row matches them by chance.
//!
//! A row of data now and then equals the sum of its neighbours. So a match is weighed: the more
//! digits and columns agree, and the further the row stands out, the smaller its *chance*.

/// The share of a number below which its digits come from binary arithmetic.
const EXACT: f64 = 1e-9;
/// The most that a total may be off, since it was computed before its parts were rounded for show.
pub(super) const ROUNDED: f64 = 0.01;
/// Two ratios this close are the steady growth of a series.
const STEADY_GROWTH: f64 = 0.03;
/// A total adds up in one column of this many, at least. The others may hold years, rates or keys.
const COLUMNS_PER_SUM: usize = 4;
/// How much rarer a total of nothing but numbers is than one with a label or a gap.
const UNLABELLED_RARITY: f64 = 50.0;
/// The width, in standard deviations, of a flat distribution as high as the normal one: `√(2π)`.
const NORMAL_WIDTH: f64 = 2.5;

/// Three sizes are compared, and a footer may have taken the three largest.
const KEPT_SIZES: usize = 6;

/// An entry for each column in each vector. Cells that are NaN add nothing.
#[derive(Clone)]
pub(super) struct Tally {
    rows: usize,
    sums: Vec<f64>,
    squares: Vec<f64>,
    non_zeros: Vec<f64>,
    /// The largest magnitudes, in falling order.
    sizes: Vec<[f64; KEPT_SIZES]>,
}

impl Tally {
    pub fn new(width: usize) -> Self {
        Self {
            rows: 0,
            sums: vec![0.0; width],
            squares: vec![0.0; width],
            non_zeros: vec![0.0; width],
            sizes: vec![[0.0; KEPT_SIZES]; width],
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn clear(&mut self) {
        self.rows = 0;
        self.sums.fill(0.0);
        self.squares.fill(0.0);
        self.non_zeros.fill(0.0);
        self.sizes.fill([0.0; KEPT_SIZES]);
    }

    /// Adds whole rows.
    pub fn add(&mut self, values: &[f64]) {
        let width = self.sums.len();
        let (sums, squares) = (&mut self.sums[..width], &mut self.squares[..width]);
        let (non_zeros, sizes) = (&mut self.non_zeros[..width], &mut self.sizes[..width]);
        for row in values.chunks_exact(width) {
            for j in 0..width {
                let value = if row[j].is_nan() { 0.0 } else { row[j] };
                sums[j] += value;
                squares[j] += value * value;
                non_zeros[j] += if value == 0.0 { 0.0 } else { 1.0 };
                if value.abs() > sizes[j][KEPT_SIZES - 1] {
                    let mut size = value.abs();
                    for kept in &mut sizes[j] {
                        (*kept, size) = (kept.max(size), kept.min(size));
                    }
                }
            }
        }
        self.rows += values.len() / width;
    }

    /// Takes out one of the rows.
    pub fn remove(&mut self, row: &[f64]) {
        self.rows -= 1;
        for (j, &value) in row.iter().enumerate().filter(|(_, it)| it.abs() > 0.0) {
            self.sums[j] -= value;
            self.squares[j] -= value * value;
            self.non_zeros[j] -= 1.0;
            if let Some(place) = self.sizes[j].iter().position(|&size| size == value.abs()) {
                self.sizes[j][place] = 0.0;
                self.sizes[j][place..].rotate_left(1);
            }
        }
    }

    /// The largest magnitude in a column, if it is enough of the sum to be the total of the others.
    pub fn outstanding(&self, column: usize) -> Option<f64> {
        // A grand total is a quarter of the sum where there are two tiers of subtotals.
        Some(self.sizes[column][0]).filter(|&size| 5.0 * size > self.sums[column].abs())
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

    /// The chance that a row of data would be as near the total of these rows as `row` is, where
    /// they hold each value so many `times`. It is 1 if `row` is no total.
    pub fn chance_of_total(&self, row: &[f64], times: f64) -> f64 {
        let gap = |j: usize| (self.sums[j] / times - row[j]).abs();
        let adds_up = |j: usize| gap(j) <= ROUNDED * row[j].abs();
        let (columns, sums) = self.shared(row).fold((0, 0), |(columns, sums), j| {
            (columns + 1, sums + usize::from(adds_up(j)))
        });
        if sums == 0 || COLUMNS_PER_SUM * sums < columns {
            return 1.0;
        }
        let (mut of_sums, mut of_means, mut misses) = (0.0, 0.0, 0);
        for j in self.shared(row) {
            if adds_up(j) {
                of_sums += self.chance_of_sum(j, row[j].abs(), gap(j), times).ln();
            } else if let Some(chance) = self.chance_of_mean(j, row[j]) {
                of_means += chance.ln();
            } else {
                misses += 1;
            }
        }
        // Any other choice of columns would have done as well.
        let others = columns - sums;
        let with_means = (of_means + log_choices(others, misses)).min(0.0);
        let rarity = if is_labelled(row) {
            1.0
        } else {
            UNLABELLED_RARITY
        };
        match of_sums < 0.0 {
            true => (rarity * (of_sums + log_choices(columns, sums) + with_means).exp()).min(1.0),
            false => 1.0,
        }
    }

    /// The same for a labelled `row` that is the mean in every column.
    pub fn chance_of_means(&self, row: &[f64]) -> f64 {
        let chances = self.shared(row).map(|j| self.chance_of_mean(j, row[j]));
        (chances.product::<Option<f64>>())
            .filter(|_| is_labelled(row))
            .unwrap_or(1.0)
    }

    /// The same for rows that have, between them, the sum of these in every column.
    pub fn chance_of_equal_sums(&self, block: &Self) -> f64 {
        let chance = |j: usize| {
            let (gap, largest) = ((self.sums[j] - block.sums[j]).abs(), block.sizes[j][0]);
            let is_near = gap <= ROUNDED * block.sums[j].abs();
            let grain = is_near.then(|| block.grain(j, largest))?;
            (gap <= grain * self.non_zeros[j].sqrt())
                .then(|| ((grain + 2.0 * gap) / largest).min(1.0))
        };
        let filled = (0..self.sums.len()).filter(|&j| block.non_zeros[j] > 0.0);
        filled.map(chance).product::<Option<f64>>().unwrap_or(1.0)
    }

    /// The chance that a value of about `size` falls within `gap` of a column's sum.
    fn chance_of_sum(&self, column: usize, size: f64, gap: f64, times: f64) -> f64 {
        let [largest, second, third, ..] = self.sizes[column];
        let terms = self.non_zeros[column] / times;
        // These add up of themselves: a value that is nearly repeated, the count 1, 2, 3, and a
        // series that doubles.
        let is_repeat = terms < 2.0 || (2.0 * gap >= second && 2.0 * largest > size);
        let is_count = terms == 2.0 && (largest - 2.0 * second).abs() <= EXACT * largest;
        let is_steady = |high: f64, low: f64| {
            low == 0.0 || (high / low * second / largest - 1.0).abs() <= STEADY_GROWTH
        };
        let is_growth = is_steady(size, largest) && is_steady(second, third);
        if size == 0.0 || is_repeat || is_count || is_growth {
            return 1.0;
        }
        // Data may have a heavy tail: one value in `terms + 1` is a record, and half of the records
        // are more than twice the last.
        let density = match size > largest {
            true => largest / size / size / (terms + 1.0),
            false => 0.5 / largest,
        };
        ((self.grain(column, size) + 2.0 * gap) * density).min(1.0)
    }

    /// The chance of being a column's mean to every digit that `value` shows, if it is.
    fn chance_of_mean(&self, column: usize, value: f64) -> Option<f64> {
        let (mean, step) = (self.sums[column] / self.rows as f64, last_digit(value));
        let deviation = (self.squares[column] / self.rows as f64 - mean * mean)
            .max(0.0)
            .sqrt();
        ((value - mean).abs() <= step / 2.0 + EXACT * deviation).then(|| {
            // Among round numbers, a round mean is easier to hit.
            let width = if step < 1.0 {
                step
            } else {
                self.grain(column, value.abs()).max(step)
            };
            (width / (NORMAL_WIDTH * deviation)).min(1.0)
        })
    }

    /// The step between the values that a column takes, judged by the largest and `size`: 5 for
    /// doses of 15, 20 and 50.
    fn grain(&self, column: usize, size: f64) -> f64 {
        let values = || self.sizes[column].into_iter().chain([size]);
        let digit = values().map(last_digit).fold(1.0, f64::min);
        let digit = digit.max(EXACT * values().fold(0.0, f64::max));
        let common_divisor = |mut a: u64, mut b: u64| {
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a
        };
        let counts = values().map(|value| (value / digit).round() as u64);
        digit * counts.fold(0, common_divisor) as f64
    }
}

/// The place value of a number's last decimal, or 1 if it is whole.
fn last_digit(value: f64) -> f64 {
    let decimals = (value.to_string().split_once('.')).map_or(0, |(_, it)| it.len());
    0.1_f64.powi(decimals as i32)
}

/// The logarithm of the number of ways to choose `chosen` of `all`.
fn log_choices(all: usize, chosen: usize) -> f64 {
    (0..chosen)
        .map(|i| ((all - i) as f64 / (chosen - i) as f64).ln())
        .sum()
}

pub(super) fn is_labelled(row: &[f64]) -> bool {
    row.iter().any(|value| value.is_nan())
}
