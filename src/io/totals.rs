//! Finds the rows of totals and means in a table, which would otherwise pass for data.
//!
//! They are known by their arithmetic, since their labels come in every language.

use super::subtotals::{Chain, MAX_CHANCE, MAX_SUPPORTED_CHANCE, loose_subtotals};
use super::tally::{Tally, is_labelled};

/// The rows at a table's foot that may each be about all the others: a total, a mean and a note.
const FOOTER_ROWS: usize = 3;
/// This many rows are kept from each end of a table for a closer look, if they have at most so many cells.
const KEPT_ROWS: usize = 500;
const KEPT_CELLS: usize = 8192;
/// A block of subtotals has at most one row in this many, as each sums two rows or more.
const ROWS_PER_SUBTOTAL: usize = 3;
/// Beside a grand total each value may stand up to three times: itself, and in two tiers of subtotals.
const REPEATS: [f64; 3] = [1.0, 2.0, 3.0];
/// A total of all the rows holds the largest value of most columns. It is looked for in this many.
const WATCHED_COLUMNS: usize = 16;

/// A row's line and values.
type Line<'a> = (u64, &'a [f64]);

/// Copies of some rows.
#[derive(Clone, Default)]
struct Kept {
    lines: Vec<u64>,
    values: Vec<f64>,
}

impl Kept {
    fn push(&mut self, (line, values): Line<'_>) {
        self.lines.push(line);
        self.values.extend_from_slice(values);
    }

    fn rows(&self, width: usize) -> impl Iterator<Item = Line<'_>> {
        (self.lines.iter().copied()).zip(self.values.chunks_exact(width))
    }

    fn keep_last(&mut self, rows: usize, width: usize) {
        let surplus = self.lines.len().saturating_sub(rows);
        self.lines.drain(..surplus);
        self.values.drain(..surplus * width);
    }
}

/// Watches the rows of a table go by. NaN stands for a cell that is no number.
pub(super) struct Totals {
    width: usize,
    all: Tally,
    /// For each watched column, the row of its largest value, if that could be a total.
    peaks: Vec<Kept>,
    first: Kept,
    last: Kept,
    /// Subtotals below their groups, and above them.
    below: Chain,
    above: Chain,
    /// The row that `above` is summing its group for.
    head: Option<(u64, Vec<f64>)>,
}

impl Totals {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            all: Tally::new(width),
            peaks: vec![Kept::default(); width.min(WATCHED_COLUMNS)],
            first: Kept::default(),
            last: Kept::default(),
            below: Chain::new(width),
            above: Chain::new(width),
            head: None,
        }
    }

    fn kept_rows(&self) -> usize {
        (KEPT_CELLS / self.width).clamp(FOOTER_ROWS, KEPT_ROWS)
    }

    /// Takes in the next rows, which start on `lines`.
    pub fn watch(&mut self, values: &[f64], lines: &[u64]) {
        let (width, kept_rows) = (self.width, self.kept_rows());
        let rows = || lines.iter().copied().zip(values.chunks_exact(width));
        self.all.add(values);
        for (j, peak) in self.peaks.iter_mut().enumerate() {
            if let Some(size) = self.all.outstanding(j)
                && let Some(row) = rows().find(|(_, values)| values[j].abs() == size)
            {
                peak.keep_last(0, width);
                peak.push(row);
            }
        }
        (rows().take(kept_rows - self.first.lines.len())).for_each(|row| self.first.push(row));
        (rows().skip(lines.len().saturating_sub(kept_rows))).for_each(|row| self.last.push(row));
        if self.last.lines.len() > 2 * kept_rows {
            self.last.keep_last(kept_rows, width);
        }

        for (line, values) in rows() {
            if !self.below.is_open() {
                break;
            }
            if !self.below.closes_with(line, values) {
                self.below.add(values);
            }
        }
        for (line, values) in rows() {
            match &self.head {
                _ if !self.above.is_open() => break,
                None => self.head = Some((line, values.to_vec())),
                Some((line, head)) => {
                    self.above.add(values);
                    if self.above.closes_with(*line, head) {
                        self.head = None;
                    }
                }
            }
        }
    }

    /// The lines of the totals among the rows so far, in order.
    pub fn lines(&self) -> Vec<u64> {
        let first: Vec<Line<'_>> = self.first.rows(self.width).collect();
        let mut last: Vec<Line<'_>> = self.last.rows(self.width).collect();
        last.reverse();
        last.truncate(self.kept_rows());

        let mut lines = self.grand_totals(first.first().into_iter().chain(last.first()));
        lines.extend(self.footer(&last));
        lines.extend(self.below.found(FOOTER_ROWS - 1));
        lines.extend(self.above.found(0));
        // These searches try more, so they run only if the others have found nothing.
        if lines.is_empty() {
            lines.extend(self.block(&first));
            lines.extend(self.block(&last));
        }
        if lines.is_empty() {
            lines = loose_subtotals(&first, self.width);
        }
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    /// Those of the peaks and the rows at the `ends` that sum all the others.
    fn grand_totals<'a>(&'a self, ends: impl Iterator<Item = &'a Line<'a>>) -> Vec<u64> {
        let is_total = |&((_, values), tries): &(Line<'_>, usize)| {
            let mut others = self.all.clone();
            others.remove(values);
            let chance = |times: f64| times * others.chance_of_total(values, times);
            (REPEATS.iter()).any(|&times| tries as f64 * chance(times) < MAX_CHANCE)
        };
        // Any row could have been the peak.
        let peaks = self.peaks.iter().flat_map(|peak| peak.rows(self.width));
        (peaks.map(|row| (row, self.all.rows())))
            .chain(ends.map(|&row| (row, 1)))
            .filter(is_total)
            .map(|((line, _), _)| line)
            .collect()
    }

    /// The totals and means of all the rows above the footer. `last` runs from the end upwards.
    fn footer(&self, last: &[Line<'_>]) -> Vec<u64> {
        let (mut body, mut lines) = (self.all.clone(), Vec::new());
        for (rows, (_, top)) in (1..=FOOTER_ROWS).zip(last) {
            body.remove(top);
            let chance = |&(line, values): &Line<'_>| {
                let of_total = body.chance_of_total(values, 1.0);
                (line, of_total.min(body.chance_of_means(values)))
            };
            let chances: Vec<(u64, f64)> = last[..rows].iter().map(chance).collect();
            // One sure row vouches for its neighbours.
            if (chances.iter()).any(|&(_, chance)| (rows * rows) as f64 * chance < MAX_CHANCE) {
                let likely = chances
                    .iter()
                    .filter(|&&(_, chance)| chance < MAX_SUPPORTED_CHANCE);
                lines.extend(likely.map(|&(line, _)| line));
            }
        }
        lines
    }

    /// The rows at one end that are subtotals of all the others. `end` runs from that end inwards.
    fn block(&self, end: &[Line<'_>]) -> Vec<u64> {
        let (mut block, mut others) = (Tally::new(self.width), self.all.clone());
        let rows = end.iter().take(self.all.rows() / ROWS_PER_SUBTOTAL);
        for (_, values) in rows.take_while(|(_, values)| is_labelled(values)) {
            block.add(values);
            others.remove(values);
            if block.rows() > 1
                && block.rows() as f64 * others.chance_of_equal_sums(&block) < MAX_CHANCE
            {
                return end[..block.rows()].iter().map(|row| row.0).collect();
            }
        }
        Vec::new()
    }

    pub fn last_line(&self) -> Option<u64> {
        self.last.lines.last().copied()
    }
}
