//! Subtotals: rows that hold the sum of the group just above or below them.

use super::tally::{ROUNDED, Tally, is_labelled};

/// A row is taken for a total if data would match as well less often than this. It trades totals
/// that are missed against tables that are refused for nothing.
pub(super) const MAX_CHANCE: f64 = 5e-4;
/// The same for subtotals that only some of the groups have, which is rare.
const MAX_PARTIAL_CHANCE: f64 = 1e-5;
/// A weaker match will do for one of several totals, which are judged together.
pub(super) const MAX_SUPPORTED_CHANCE: f64 = 0.01;
/// The search ends in a group this long, so that large files do not pay for it.
const MAX_GROUP_ROWS: usize = 20_000;
/// The longest group that is found wherever it starts.
const MAX_LOOSE_GROUP_ROWS: usize = 256;

/// Follows the groups from the top of a table, each starting where the last one ended.
pub(super) struct Chain {
    width: usize,
    /// The rows since the latest subtotal, then the subtotals that no total has covered yet, then
    /// the totals of those, and so on.
    levels: Vec<Tally>,
    lines: Vec<u64>,
    chance: f64,
}

impl Chain {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            levels: vec![Tally::new(width)],
            lines: Vec::new(),
            chance: 1.0,
        }
    }

    pub fn is_open(&self) -> bool {
        self.levels[0].rows() <= MAX_GROUP_ROWS
    }

    /// Adds a row to the group.
    pub fn add(&mut self, values: &[f64]) {
        self.levels[0].add(values);
    }

    /// Ends the group if `values` are its total, or the total of the totals before them.
    pub fn closes_with(&mut self, line: u64, values: &[f64]) -> bool {
        let Some(level) = self.levels.iter().position(|tally| tally.rows() > 0) else {
            return false;
        };
        let chance = self.levels[level].chance_of_total(values, 1.0);
        let is_total = chance < MAX_SUPPORTED_CHANCE || self.levels[level].is_just(values);
        if is_total {
            self.chance *= chance;
            self.lines.push(line);
            self.levels[level].clear();
            if level + 1 == self.levels.len() {
                self.levels.push(Tally::new(self.width));
            }
            self.levels[level + 1].add(values);
        }
        is_total
    }

    /// The lines of the subtotals. A whole table of groups has at most `max_rows_after` them.
    pub fn found(&self, max_rows_after: usize) -> &[u64] {
        let max_chance = match self.levels[0].rows() <= max_rows_after {
            true => MAX_CHANCE,
            false => MAX_PARTIAL_CHANCE,
        };
        if self.chance < max_chance {
            &self.lines
        } else {
            &[]
        }
    }
}

/// The lines of the labelled `rows` that sum some of their neighbours, wherever those start.
pub(super) fn loose_subtotals(rows: &[(u64, &[f64])], width: usize) -> Vec<u64> {
    let (mut group, mut room) = (Tally::new(width), Vec::new());
    let mut best_chance = |total: &[f64], neighbours: &mut dyn Iterator<Item = &(u64, &[f64])>| {
        group.clear();
        room.clear();
        room.extend(total.iter().map(|value| (1.0 + ROUNDED) * value.abs()));
        let mut best = 1.0_f64;
        for (_, values) in neighbours.take(MAX_LOOSE_GROUP_ROWS) {
            // The parts must fit into the total, in some column. Data seldom get past two rows.
            let mut fits = false;
            for (room, value) in room.iter_mut().zip(*values) {
                *room -= value.abs().max(0.0);
                fits |= *room > 0.0;
            }
            if !fits {
                break;
            }
            group.add(values);
            if group.rows() > 1 {
                best = best.min(group.chance_of_total(total, 1.0));
            }
        }
        best
    };
    // Every row has had its chance, on either side.
    let tries = 2.0 * rows.len() as f64;
    let mut found = Vec::new();
    for (i, &(line, total)) in rows
        .iter()
        .enumerate()
        .filter(|(_, row)| is_labelled(row.1))
    {
        let above = best_chance(total, &mut rows[..i].iter().rev());
        let chance = tries * above.min(best_chance(total, &mut rows[i + 1..].iter()));
        if chance < MAX_CHANCE {
            found.push((line, chance));
        }
    }
    if found
        .iter()
        .all(|&(_, chance)| chance >= MAX_PARTIAL_CHANCE)
    {
        found.clear();
    }
    found.into_iter().map(|(line, _)| line).collect()
}
