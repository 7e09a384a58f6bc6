//! Rows of totals and means, which would pass for data.
//!
//! They are known by their arithmetic, since their labels come in every language. A match can be
//! chance, so each is weighed by its *evidence*: the number of values that went into its sums.

use super::tally::{MIN_EVIDENCE, Tally};

/// Subtotals that stop short of the table's end need this much evidence between them.
const MIN_OPEN_EVIDENCE: usize = 12;
/// The last total may have this many rows below it: a mean, say, and a note.
const MAX_FOOTER_ROWS: usize = 2;
/// The search for subtotals ends in a group this long, so that large files do not pay for it.
const MAX_GROUP_ROWS: usize = 20_000;
/// A total of all the rows holds the largest value of most columns. It is looked for in this many.
const WATCHED_COLUMNS: usize = 16;

#[derive(Clone)]
struct Row {
    line: u64,
    values: Vec<f64>,
}

/// Watches the rows of a table go by. NaN stands for a cell that is no number.
pub(super) struct Totals {
    width: usize,
    all: Tally,
    /// For each watched column, the row of its largest value, if that could be a total.
    peaks: Vec<Option<Row>>,
    last: Option<Row>,
    below: Subtotals,
    above: Subtotals,
    /// The row that `above` is summing its group for.
    head: Option<Row>,
}

/// Totals that stand on one side of their groups.
struct Subtotals {
    /// The rows since the latest total.
    group: Tally,
    /// The totals themselves, for a grand total.
    totals: Tally,
    lines: Vec<u64>,
    evidence: usize,
}

impl Subtotals {
    fn new(width: usize) -> Self {
        let (group, totals) = (Tally::new(width), Tally::new(width));
        Self {
            group,
            totals,
            lines: Vec::new(),
            evidence: 0,
        }
    }

    fn is_open(&self) -> bool {
        self.group.rows() <= MAX_GROUP_ROWS
    }

    /// Ends the group if `values` are its total, or the total of the totals.
    fn closes_with(&mut self, line: u64, values: &[f64]) -> bool {
        let summed = if self.group.rows() == 0 {
            &self.totals
        } else {
            &self.group
        };
        let evidence = summed.evidence(values, 1.0);
        let is_total = evidence > 0 || self.group.is_just(values);
        if is_total {
            self.evidence += evidence;
            self.lines.push(line);
            self.totals.add(values);
            self.group.clear();
        }
        is_total
    }

    fn found(&self, max_rows_after: usize) -> &[u64] {
        let reaches_end = self.group.rows() <= max_rows_after;
        let needed = if reaches_end {
            MIN_EVIDENCE
        } else {
            MIN_OPEN_EVIDENCE
        };
        if self.evidence >= needed {
            &self.lines
        } else {
            &[]
        }
    }
}

impl Totals {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            all: Tally::new(width),
            peaks: vec![None; width.min(WATCHED_COLUMNS)],
            last: None,
            below: Subtotals::new(width),
            above: Subtotals::new(width),
            head: None,
        }
    }

    /// Takes in the next rows, which start on `lines`.
    pub fn watch(&mut self, values: &[f64], lines: &[u64]) {
        let rows = || lines.iter().copied().zip(values.chunks_exact(self.width));
        let keep = |(line, values): (u64, &[f64])| Row {
            line,
            values: values.to_vec(),
        };
        self.all.add(values);
        for (j, peak) in self.peaks.iter_mut().enumerate() {
            if let Some(size) = self.all.outstanding(j)
                && let Some(row) = rows().find(|(_, values)| values[j].abs() == size)
            {
                *peak = Some(keep(row));
            }
        }
        for (line, values) in rows() {
            if !self.below.is_open() {
                break;
            }
            if !self.below.closes_with(line, values) {
                self.below.group.add(values);
            }
        }
        for row in rows() {
            match &self.head {
                _ if !self.above.is_open() => break,
                None => self.head = Some(keep(row)),
                Some(head) => {
                    self.above.group.add(row.1);
                    if self.above.closes_with(head.line, &head.values) {
                        self.head = None;
                    }
                }
            }
        }
        if let Some(row) = rows().next_back() {
            self.last = Some(keep(row));
        }
    }

    /// The lines of the totals among the rows so far, in order.
    pub fn lines(&self) -> Vec<u64> {
        // Where the others include subtotals, they hold every value twice.
        let is_total = |row: &&Row| {
            let others = self.all.without(&row.values);
            [1.0, 2.0]
                .iter()
                .any(|&times| others.evidence(&row.values, times) > 0)
        };
        let is_mean = |row: &&Row| self.all.without(&row.values).has_mean(&row.values);
        let of_all = self.peaks.iter().flatten().filter(is_total);
        let mut lines: Vec<u64> = of_all
            .chain(self.last.iter().filter(is_mean))
            .map(|row| row.line)
            .collect();
        lines.extend(self.below.found(MAX_FOOTER_ROWS));
        lines.extend(self.above.found(0));
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    pub fn last_line(&self) -> Option<u64> {
        self.last.as_ref().map(|row| row.line)
    }
}
