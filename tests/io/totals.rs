//! Totals are found by their arithmetic, wherever they stand and whatever they are called.

use std::fmt::Write;
use std::iter::once;

use ndarray_ols::io::{LineProblem, Selection, Table};
use ndarray_ols::{Error, Params, Result};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_refused, file, read};

fn totals_in<T>(outcome: Result<T>) -> Vec<u64> {
    match outcome {
        Ok(_) => Vec::new(),
        Err(Error::Line {
            problem: LineProblem::TotalRow { lines },
            ..
        }) => lines,
        Err(error) => panic!("{error}"),
    }
}

/// Five shops in two groups, whose sums are 11,58 and 23,117.
const EAST: &str = "a,4,21\nb,7,37\n";
const WEST: &str = "c,9,44\nd,2,13\ne,12,60\n";

#[test]
fn each_kind_of_total_is_named_and_can_be_left_out() {
    for (rows, lines) in [
        (format!("{EAST}{WEST}合計,34,175\n"), vec![7]),
        (format!("Everywhere,34,175\n{EAST}{WEST}"), vec![2]),
        (format!("{EAST}World,34,175\n{WEST}"), vec![4]),
        (format!("{EAST}{WEST},34,175\n"), vec![7]),
        (format!("{EAST}{WEST}all,34,175.2\n"), vec![7]),
        (format!("{EAST}{WEST}all,34,35\n"), vec![7]),
        (format!("{EAST}east,11,58\n{WEST}west,23,117\n"), vec![4, 8]),
        (format!("east,11,58\n{EAST}west,23,117\n{WEST}"), vec![2, 5]),
        (
            format!("{EAST}east,11,58\n{WEST}west,23,117\nall,34,175\n"),
            vec![4, 8, 9],
        ),
        (format!("{EAST}{WEST}all,34,175\nSource: us,,\n"), vec![7]),
        (format!("{EAST}{WEST}mean,6.8,35\nall,34,175\n"), vec![7, 8]),
        (format!("{EAST}{WEST}all,34,175\nmean,6.8,35\n"), vec![7, 8]),
        (format!("all,34,175\n{EAST}{WEST}all,34,175\n"), vec![2, 8]),
    ] {
        let text = format!("shop,x,y\n{rows}");
        assert_eq!(totals_in(read(&text)), lines, "{text}");
        let table = Table::options()
            .omit_lines(lines)
            .read_from(text.as_bytes())
            .unwrap();
        let data = table
            .select(&Selection::target("y").drop_missing(true))
            .unwrap();
        assert_eq!(data.y.to_vec(), [21.0, 37.0, 44.0, 13.0, 60.0]);
        let kept = Table::options()
            .allow_totals(true)
            .read_from(text.as_bytes());
        assert_eq!(kept.unwrap().n_rows(), rows.lines().count());
    }
}

#[test]
fn the_message_gives_the_lines_and_both_options() {
    let text = "no,shop,x,y\n1,a,4,21\n2,b,7,37\n3,c,9,44\n4,Sum,20,102\n";
    assert_refused(read(text), &["line 5", "omit_lines to 5", "allow_totals"]);
    for rows in [3, 4] {
        let capped = Table::options().max_rows(rows).read_from(text.as_bytes());
        assert_eq!(capped.unwrap().n_rows(), rows);
    }
    assert_eq!(
        totals_in(read("x,y\n4,21\n7,37\n9,44\n2,13\n22,115\n")),
        [6]
    );
    assert_eq!(
        totals_in(read("shop,x,y\na,4,21\nb,7,37\nc,9,44\nmean,6.67,34\n")),
        [5]
    );
}

#[test]
fn a_last_row_may_be_rounded_signed_sparse_a_mean_or_beside_rates() {
    for rows in [
        "x,y\na,2210.4,401.3\nb,170.2,54.4\nc,250.7,85.1\nall,2631.2,540.9",
        "x,y\na,14,-27\nb,-35,41\nc,39,-55\nd,-8,16\ne,13,9\nall,23,-16",
        "x,y\na,0,0\nb,0,0\nc,23,47\nd,0,0\ne,41,58\nf,0,0\ng,0,0\nh,9,12\nall,73,117",
        "x,y\na,12,30\nb,17,35\nc,25,45\nd,31,44\ne,40,57\nf,22,41\nmean,24.5,42",
        "x,rate,y\na,11,1.2,5.1\nb,26,1.5,6.2\nc,33,1.1,7.7\nd,8,1.9,4.2\nall,78,1.4,5.8",
    ] {
        let last = rows.lines().count() as u64;
        assert_eq!(totals_in(read(format!("name,{rows}\n"))), [last], "{rows}");
    }
}

#[test]
fn subtotals_are_found_in_tiers_in_a_block_and_for_some_groups_only() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let values: Vec<[u32; 2]> = (0..12)
        .map(|_| [(); 2].map(|()| random.random_range(100..900)))
        .collect();
    // A row is the sum of a range of the values; all but single values are totals.
    let singles = |range: std::ops::Range<usize>| range.map(|i| i..i + 1).collect::<Vec<_>>();
    let group = |start: usize| {
        singles(start..start + 3)
            .into_iter()
            .chain(once(start..start + 3))
    };
    let half = |start: usize| {
        group(start)
            .chain(group(start + 3))
            .chain(once(start..start + 6))
    };
    let block = vec![0..3, 3..6, 6..9, 9..12];
    for rows in [
        half(0).chain(half(6)).chain(once(0..12)).collect(),
        [singles(0..12), block.clone()].concat(),
        [block, singles(0..12)].concat(),
        singles(0..6)
            .into_iter()
            .chain(group(6))
            .chain(group(9))
            .collect::<Vec<_>>(),
    ] {
        let mut text = "name,x,y\n".to_owned();
        for row in &rows {
            let sum = |j: usize| values[row.clone()].iter().map(|it| it[j]).sum::<u32>();
            writeln!(text, "some,{},{}", sum(0), sum(1)).unwrap();
        }
        let totals = (2..).zip(&rows).filter(|(_, row)| row.len() > 1);
        let lines: Vec<u64> = totals.map(|(line, _)| line).collect();
        assert_eq!(totals_in(read(&text)), lines, "{text}");
    }
}

#[test]
fn rows_that_only_look_like_totals_are_data() {
    let doubling = (0..16).fold("name,n,time\n".to_owned(), |text, i| {
        format!("{text}run,{},{}\n", 1 << i, 3 << i)
    });
    for text in [
        "grade,x,y\nGood,1,3\nPoor,5,4\nAverage,3,9\n",
        "shop,x,y\na,1,5\nb,4,2\nTotal,7,3\n",
        "a,b,y\n1,5,10\n3,5,14\n1,9,12\n3,9,20\n2,7,14\n",
        "x,y\n1,5\n2,10\n3,15\n",
        "name,x,y\na,1,5\nb,2,10\nc,3,15\n",
        "dose,x,y\na,10,3.1\nb,20,4.9\nc,30,7.2\nd,40,9.5\ne,100,21\n",
        "dose,x,y\na,5,3.1\nb,10,4.9\nc,15,7.2\nd,20,9.5\ne,50,21\n",
        "dose,x,y\na,1,3.1\nb,2,4.9\nc,4,7.2\nd,7,12.5\ne,11,19\n",
        &doubling,
    ] {
        assert_eq!(totals_in(read(text)), [], "{text}");
    }
}

/// Small counts add up by chance more often than any other data.
#[test]
fn random_tables_are_seldom_taken_to_hold_totals() {
    const TABLES: usize = 4000;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut is_refused = || {
        let (width, top) = (
            random.random_range(1..6),
            [2, 6, 30, 1000][random.random_range(0..4)],
        );
        let mut text = (0..width).fold("name".to_owned(), |text, j| format!("{text},c{j}"));
        for _ in 0..random.random_range(8..60) {
            text.push_str("\nsome");
            (0..width).for_each(|_| write!(text, ",{}", random.random_range(0..top)).unwrap());
        }
        !totals_in(read(text)).is_empty()
    };
    let refused = (0..TABLES).filter(|_| is_refused()).count();
    assert!(refused <= TABLES / 1000, "{refused}");
}

#[test]
fn a_total_is_found_across_chunks() {
    const ROWS: u64 = 60_000;
    let mut rows = String::new();
    (1..=ROWS).for_each(|i| writeln!(rows, "shop,{i},{}", i % 2).unwrap());
    let total = format!("all,{},{}\n", ROWS * (ROWS + 1) / 2, ROWS / 2);
    for (body, line) in [
        (format!("{total}{rows}"), 2),
        (format!("{rows}{total}"), ROWS + 2),
    ] {
        let (path, selection) = (file(format!("shop,x,y\n{body}")), Selection::target("y"));
        let accumulate = |lines: Vec<u64>| {
            Table::options()
                .omit_lines(lines)
                .accumulate(&path, &selection, &Params::default())
        };
        assert_eq!(totals_in(accumulate(vec![])), [line]);
        let read = accumulate(vec![line]).unwrap();
        assert_eq!(
            (read.accumulator.n_rows() as u64, read.skipped.omitted),
            (ROWS, 1)
        );
    }
}
