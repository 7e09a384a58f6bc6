//! Decides which line of a file, if any, names the columns.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::delimiter::Delimiter;
use super::number::{is_missing, is_number};
use super::sample::{Entry, Sample};
use crate::error::{LineProblem, Result, excerpt};

/// Whole numbers that may well be the names of columns.
const YEARS: RangeInclusive<u16> = 1900..=2100;
/// A title such as `Exported:,2024` fills no more cells of a spreadsheet's row than this.
const MAX_TITLE_FIELDS: usize = 2;
/// Fewer whole numbers than this often rise or fall by chance.
const MIN_ORDERED_NAMES: usize = 3;

/// The header. Whatever stands above it is a title.
pub(super) fn find(sample: &Sample, declared: Option<bool>) -> Result<Option<&Entry>> {
    if declared == Some(false) {
        return Ok(None);
    }
    let body = Body::new(sample);
    let best_of = |lines| body.header_of_words(lines, declared.is_some());
    let titles = sample.entries.iter().take_while(|it| body.is_title(it));
    let header = best_of(below_settings(sample))
        .or_else(|| best_of(&sample.entries[..titles.count()]))
        .or_else(|| {
            sample
                .entries
                .first()
                .filter(|it| omits_row_names(sample, it))
        });
    if let Some(header) = header {
        return Ok(Some(header));
    }
    let first_row = body.rows.iter().copied().find(|row| !body.is_title(row));
    let Some(top) = first_row.or_else(|| sample.full().next()) else {
        return Ok(None);
    };
    // With rows above it, a line is no header: they would be lost as a title.
    let above = || sample.entries.iter().take_while(|it| it.line < top.line);
    if !above().all(|entry| body.is_title(entry)) {
        return Ok(None);
    }
    let in_comment = (sample.last_comment.as_ref())
        .filter(|comment| comment.numbers == 0 && comment.width() == sample.width);
    match (body.judge(top), declared) {
        (Verdict::Header, _) | (Verdict::Doubt(_), Some(_)) => Ok(Some(top)),
        // A header of the wrong width is reported as ragged, not replaced by the first row.
        (Verdict::Row, Some(_))
            if above().any(|it| it.width() > 1 && it.width() != top.width()) =>
        {
            Ok(None)
        }
        (Verdict::Row, Some(_)) => Ok(in_comment.or(Some(top))),
        (Verdict::Row, None) => Ok(in_comment),
        (Verdict::Doubt(reason), None) => {
            let separator = char::from(sample.delimiter.byte()).to_string();
            let text = excerpt(&top.fields.iter().collect::<Vec<_>>().join(&separator));
            Err(LineProblem::AmbiguousHeader { text, reason }.at(top.line))
        }
    }
}

/// Whether `header` is that of R's `write.table`, with no field above the quoted row names.
/// Without the quotes, it could as well lack its last name.
pub(super) fn omits_row_names(sample: &Sample, header: &Entry) -> bool {
    header.width() + 1 == sample.width
        && header.numbers == 0
        && header.starts_with_quote
        && sample.full().all(|row| row.starts_with_quote)
        && sample
            .full()
            .any(|row| !row.fields[header.width()].is_empty())
}

/// Whether `header` could lack a name for row names as well as one for an empty last column.
pub(super) fn may_omit_row_names(sample: &Sample, header: &Entry) -> bool {
    let mut names = HashSet::new();
    let mut firsts = sample
        .full()
        .filter(|row| row.line > header.line)
        .map(|row| &row.fields[0]);
    header.width() + 1 == sample.width
        && !header.fields[0].is_empty()
        && sample
            .full()
            .all(|row| row.fields[header.width()].is_empty())
        && firsts.all(|name| is_words(name) && names.insert(name))
}

/// The lines between an instrument's settings, such as `Gain,10`, and its rows. Settings are
/// told from rows only where they are fewer, and no row starts with a word.
fn below_settings(sample: &Sample) -> &[Entry] {
    let starts_with_word =
        |entry: &Entry| (entry.fields.get(0)).is_some_and(|it| is_words(it) && !is_missing(it));
    let count = sample.entries.iter().take_while(|it| starts_with_word(it));
    let (top, rows) = sample.entries.split_at(count.count());
    let has_number = |entry: &Entry| entry.numbers > 0;
    let are_rows = rows.len() > top.iter().filter(|it| has_number(it)).count()
        && !rows.iter().any(starts_with_word);
    match top.iter().rposition(has_number) {
        Some(last) if are_rows => &top[last + 1..],
        _ => &[],
    }
}

/// The last line of a title that stands directly above rows which start with a number.
pub(super) fn end_of_lone_title(sample: &Sample) -> Option<u64> {
    let is_title = |entry: &&Entry| {
        // Above `1,5`, it could as well name one column of decimal commas.
        let could_be_header =
            (sample.delimiter, sample.width, entry.width()) == (Delimiter::Comma, 2, 1);
        entry.filled().count() == 1
            && is_words(&entry.fields[0])
            && !is_missing(&entry.fields[0])
            && !could_be_header
    };
    let titles = sample.entries.iter().take_while(is_title).count();
    let (title, below) = sample.entries.split_at(titles);
    let are_rows = sample.width > 1 && below.iter().all(Entry::starts_with_number);
    title.last().filter(|_| are_rows).map(|it| it.last_line)
}

/// `12kg` and `-` are likelier to be bad values of a first row than names or titles.
fn is_words(text: &str) -> bool {
    text.contains(char::is_alphabetic) && !text.starts_with(char::is_numeric)
}

enum Verdict {
    Header,
    Row,
    Doubt(&'static str),
}

/// What the rows of the sample say of their columns.
struct Body<'a> {
    sample: &'a Sample,
    rows: Vec<&'a Entry>,
    is_numeric: Vec<bool>,
    /// The columns up to the last that has a value.
    used_width: usize,
}

impl<'a> Body<'a> {
    fn new(sample: &'a Sample) -> Self {
        let rows: Vec<&Entry> = sample.rows().collect();
        let values = |j: usize| rows.iter().map(move |row| &row.fields[j]);
        let is_numeric = |j| {
            let numbers = values(j).filter(|it| is_number(it)).count();
            numbers > 0 && 2 * numbers >= values(j).filter(|it| !is_missing(it)).count()
        };
        let last_used = (0..sample.width).rfind(|&j| values(j).any(|it| !it.is_empty()));
        Self {
            sample,
            is_numeric: (0..sample.width).map(is_numeric).collect(),
            used_width: last_used.map_or(sample.width, |last| last + 1),
            rows,
        }
    }

    fn is_title(&self, entry: &Entry) -> bool {
        let filled = entry.filled().count();
        let is_sparse = filled <= MAX_TITLE_FIELDS && filled < self.used_width;
        // `Sales 2020` can be as wide as the table, but a gap sets it off from a line of words.
        let is_set_off = matches!(&self.sample.entries[..], [first, next, ..]
            if first.line == entry.line
                && next.line > first.last_line + 1
                && self.is_numeric[0]
                && next.width() == self.sample.width
                && next.filled().all(|it| is_words(it) && !is_missing(it)));
        entry.numbers == 0
            || !entry.starts_with_number()
                && (entry.width() != self.sample.width || is_sparse || is_set_off)
    }

    /// The fields of `entry` that stand above numbers, yet are text.
    fn text_above_numbers<'e>(&self, entry: &'e Entry) -> impl Iterator<Item = &'e str> {
        (entry.fields.iter().zip(&self.is_numeric))
            .filter(|&(field, &is_numeric)| is_numeric && !is_missing(field) && !is_number(field))
            .map(|(field, _)| field)
    }

    /// The one of `lines` that has no numbers and the most names.
    fn header_of_words(&self, lines: &'a [Entry], is_declared: bool) -> Option<&'a Entry> {
        // The first field says nothing: a title fills it, and a header over row names does not.
        let names = |entry: &Entry| {
            entry
                .fields
                .iter()
                .skip(1)
                .filter(|it| !is_missing(it))
                .count()
        };
        let is_candidate = |entry: &&Entry| {
            // Either the header or the rows may end in a delimiter that the other lacks.
            let fits = entry.width() >= self.used_width
                && (entry.fields.iter().skip(self.sample.width)).all(str::is_empty);
            fits && entry.numbers == 0
                && (names(entry) > 0 || self.used_width == 1)
                && (self.text_above_numbers(entry)).any(|it| is_declared || is_words(it))
        };
        lines.iter().filter(is_candidate).reduce(|best, next| {
            // A gap sets off a title, whereas a row of units follows its header at once.
            let follows_gap = next.line > best.last_line + 1;
            let is_better = names(next) + usize::from(follows_gap) > names(best);
            if is_better { next } else { best }
        })
    }

    /// Whether the top line of the table is a header, given that it is no plain header of words.
    fn judge(&self, top: &Entry) -> Verdict {
        let below: Vec<&Entry> = self.sample.full().filter(|it| it.line > top.line).collect();
        let all_below = |j: usize, holds: &dyn Fn(&str) -> bool| {
            let mut values = below
                .iter()
                .map(|row| &row.fields[j])
                .filter(|it| !is_missing(it));
            values.next().is_some_and(holds) && values.all(holds)
        };
        let columns = || top.fields.iter().enumerate();
        if top.fields.iter().all(is_missing) {
            return Verdict::Row;
        }
        if self.rows.is_empty() {
            let has_digit = |text: &str| text.contains(|it: char| it.is_ascii_digit());
            let differs = |(j, name)| {
                !is_missing(name)
                    && !has_digit(name)
                    && (below.iter().all(|row| is_missing(&row.fields[j]))
                        || all_below(j, &has_digit))
            };
            return match columns().any(differs) {
                true => Verdict::Header,
                false => Verdict::Doubt("no column holds numbers"),
            };
        }

        let numbers: Vec<(usize, &str)> = columns().filter(|(_, it)| is_number(it)).collect();
        let is_year = |text: &str| text.parse().is_ok_and(|year| YEARS.contains(&year));
        let wholes: Option<Vec<u32>> = numbers.iter().map(|(_, it)| it.parse().ok()).collect();
        let are_ordered =
            wholes.is_some_and(|it| it.is_sorted_by(|a, b| a < b) || it.is_sorted_by(|a, b| a > b));
        let are_years = are_ordered
            && numbers.iter().all(|(_, it)| is_year(it))
            && (numbers.iter()).any(|&(j, _)| all_below(j, &|value| !is_year(value)));
        let has_decimals = |text: &str| text.contains(['.', ',']);
        let are_above_decimals = numbers.iter().all(|&(j, _)| all_below(j, &has_decimals));
        // Wavelengths or doses, say.
        let are_steps = are_ordered && are_above_decimals && numbers.len() >= MIN_ORDERED_NAMES;
        // pandas numbers the columns that have no names, and leaves its index without one.
        let are_positions = numbers.len() > 1
            && (numbers.iter().enumerate()).all(|(count, (_, it))| it.parse() == Ok(count))
            && (top.fields[0].is_empty() || are_above_decimals);
        let has_misplaced_text =
            (self.text_above_numbers(top)).any(|it| it.parse::<f64>().is_err());
        match (are_years, has_misplaced_text) {
            (true, true) => Verdict::Header,
            (true, false) => Verdict::Doubt("its numbers look like years and those below do not"),
            (false, true) => Verdict::Doubt("it has both numbers and text above numbers"),
            _ if are_positions => Verdict::Doubt("its numbers count the columns"),
            _ if are_steps => Verdict::Doubt("it has whole numbers in order above decimals"),
            _ => Verdict::Row,
        }
    }
}
