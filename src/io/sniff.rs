//! Which delimiter a file has, judged from its first lines.

use super::delimiter::Delimiter;
use super::number::{DecimalMark, is_number};
use super::options::ReadOptions;
use super::sample::{Entry, Sample};

/// From the likeliest to occur inside a field to the least likely, which wins among equals.
const CANDIDATES: [Delimiter; 5] = [
    Delimiter::Whitespace,
    Delimiter::Comma,
    Delimiter::Pipe,
    Delimiter::Semicolon,
    Delimiter::Tab,
];

/// The signs that a delimiter is the right one, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    splits_most_lines_alike: bool,
    gives_numbers: bool,
    gives_a_header: bool,
    gives_only_numbers: bool,
}

/// The head, split at the delimiter that suits it best.
pub(super) fn best_sample(head: &str, options: &ReadOptions) -> Sample {
    // Between fields with decimal commas, a comma needs quotes.
    let comma_is_taken = options.decimal_mark == Some(DecimalMark::Comma) && !head.contains('"');
    let candidates = match options.delimiter {
        Some(delimiter) => vec![delimiter],
        None => (CANDIDATES.into_iter())
            .filter(|&it| !(it == Delimiter::Comma && comma_is_taken))
            .collect(),
    };
    let samples = (candidates.into_iter()).map(|delimiter| Sample::new(head, delimiter, options));
    let best = samples.filter(is_plausible).max_by_key(merit);
    // `80,2.500` is no number with either mark, so there the comma is a delimiter after all.
    let despite_mark = || {
        let sample = Sample::new(head, Delimiter::Comma, options);
        let is_one_number =
            |row: &Entry| is_number(&row.fields.iter().collect::<Vec<_>>().join(","));
        (is_plausible(&sample) && !sample.rows().all(is_one_number)).then_some(sample)
    };
    let may_be_comma = comma_is_taken && options.delimiter.is_none();
    best.or_else(|| may_be_comma.then(despite_mark).flatten())
        .unwrap_or_else(|| Sample {
            width: 1,
            ..Sample::new(head, options.delimiter.unwrap_or(Delimiter::Tab), options)
        })
}

/// Whether the sample is better taken for a table, even a ragged one, than for one column.
fn is_plausible(sample: &Sample) -> bool {
    if sample.width == 1 {
        return false;
    }
    let below_title = (sample.entries.iter())
        .skip_while(|entry| entry.width() != sample.width && !entry.starts_with_number());
    let first = &sample.entries[0];
    // The name of a single column may well hold spaces.
    let splits_first_line = first.width() > 1
        && (sample.delimiter != Delimiter::Whitespace || first.starts_with_number());
    splits_first_line || 2 * sample.full().count() > below_title.count()
}

fn merit(sample: &Sample) -> Merit {
    Merit {
        splits_most_lines_alike: 2 * sample.full().count() > sample.entries.len(),
        gives_numbers: sample.rows().next().is_some(),
        gives_a_header: sample.full().next().is_some_and(|top| top.numbers == 0),
        gives_only_numbers: (sample.entries.iter())
            .skip_while(|entry| {
                !entry.starts_with_number() && (entry.numbers == 0 || entry.width() != sample.width)
            })
            .all(|row| row.numbers == row.filled().count()),
    }
}
