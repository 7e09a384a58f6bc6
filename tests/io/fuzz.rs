//! Any bytes give a table or an error, never a panic. `PROPTEST_CASES` makes the run longer.

use std::io::Read;

use ndarray_ols::io::{DecimalMark, ReadOptions, Selection, Table};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::seeded::seeded;

const SEEDS: [&str; 5] = [
    "x,y,g\n1.5,2,a\n3,4e1,\"b, c\"\n5,NA,a\n",
    "Title\r\n\r\nx;y\r\n1.234,5;2\r\n3;4,5\r\n;\r\n",
    "# x y z\n1 2\t\"a b\"\n3 4\t\"c\"\n",
    "\u{feff}id\t2019\t2020\n1\t2\t3\n4\t5\t6",
    "x\n1\n2,5\n3\n",
];
const PIECES: [&str; 22] = [
    ",", ";", "\t", " ", "|", "\n", "\r", "\"", "#", ".", "-", "0", "1", "234", "2020", "e", "NA",
    "inf", "Total", "\u{feff}", "\u{a0}", "−",
];

fn piece() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![20 => select(&PIECES[..]).prop_map(Vec::from), 1 => any::<u8>().prop_map(|it| vec![it])]
}

fn inputs() -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((any::<Index>(), 0..3usize, piece()), 1..6);
    let mutated = (select(&SEEDS[..]), edits).prop_map(|(seed, edits)| {
        let mut bytes = Vec::from(seed);
        for (place, cut, piece) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + cut), piece);
        }
        bytes
    });
    let pieces = prop::collection::vec(piece(), 0..40).prop_map(|it| it.concat());
    prop_oneof![1 => any::<Vec<u8>>(), 3 => pieces, 6 => mutated]
}

fn options() -> impl Strategy<Value = ReadOptions> {
    let plain = Table::options;
    let changed = vec![
        plain().header(true),
        plain().header(false),
        plain().comments(false),
        plain().skip_lines(1),
        plain().decimal_mark(DecimalMark::Comma),
    ];
    prop_oneof![Just(plain()), select(changed)]
}

/// All that a user can learn of a read. On the way, it checks what holds of any selection.
fn outcome(options: &ReadOptions, input: impl Read) -> String {
    let table = match options.read_from(input) {
        Ok(table) => table,
        Err(error) => return error.to_string(),
    };
    assert!(table.lines().is_sorted_by(|a, b| a < b));
    let last = Selection::target(table.names().len() - 1).drop_missing(true);
    let results = [last.clone(), last.categorical([0])].map(|it| table.select(&it));
    for data in results.iter().flatten() {
        assert_eq!(data.y.len() + data.n_dropped, table.n_rows());
        assert_eq!(
            data.x.dim(),
            (data.y.len(), data.encoding.feature_names().len())
        );
        assert!(data.x.iter().chain(&data.y).all(|it| it.is_finite()));
    }
    let shown = results.map(|result| result.map(|it| (it.x, it.y)).map_err(|it| it.to_string()));
    let labels: Vec<_> = (0..table.names().len())
        .map(|j| table.text(j).ok())
        .collect();
    format!("{table:?} {:?} {labels:?} {shown:?}", table.lines())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn any_bytes_read_alike_however_they_arrive(bytes in inputs(), cut: Index, options in options()) {
        let (first, second) = bytes.split_at(cut.index(bytes.len() + 1));
        prop_assert_eq!(outcome(&options, &bytes[..]), outcome(&options, first.chain(second)));
    }

    #[test]
    fn the_quick_way_through_plain_rows_changes_nothing(bytes in inputs(), options in options()) {
        // Lines that end in CR alone never take it. The first line rules out UTF-16.
        let bytes = [b"\n", &bytes[..]].concat();
        let ending_in = |end| -> Vec<u8> {
            bytes.iter().map(|&it| if b"\r\n".contains(&it) { end } else { it }).collect()
        };
        prop_assert_eq!(outcome(&options, &ending_in(b'\n')[..]), outcome(&options, &ending_in(b'\r')[..]));
    }

    #[test]
    fn no_line_goes_uncounted(bytes in inputs()) {
        // Without quotes a record is a line.
        let text = String::from_utf8_lossy(&bytes).replace(['"', '\r', '\u{feff}'], "");
        if let Ok(table) = crate::read(&text) {
            let skipped = table.skipped();
            let counted = skipped.leading_lines + skipped.comments + skipped.empty_rows + table.n_rows() as u64;
            let header_lines = text.lines().count() as u64 - counted;
            prop_assert!(header_lines <= 1);
            let has_no_names = table.names().iter().all(|it| it.starts_with("column"));
            prop_assert!(header_lines == 1 || has_no_names);
        }
    }
}
