//! Decimal marks, thousands, and what is no number.

use ndarray_ols::io::{DecimalMark, Selection, Table};
use ndarray_ols::{Params, Result};
use proptest::prelude::*;

use crate::seeded::seeded;
use crate::{assert_refused, file, read};

fn x(text: &str) -> Result<Vec<f64>> {
    Ok(read(text)?.numbers("x")?.to_vec())
}

#[test]
fn the_file_settles_a_mark_where_it_can() {
    for (text, values) in [
        ("x,y\n1.234,1\n2.345,2", [1.234, 2.345]),
        ("x;y\n1,234;1\n2,5;2", [1.234, 2.5]),
        ("x;y\n1,234;1\n2,345;2,5", [1.234, 2.345]),
        ("x;y\n1.234;1\n0.345;2", [1.234, 0.345]),
        ("x;y\n1.234;1\n1.234,5;2", [1234.0, 1234.5]),
        ("x,y\n\"1,234\",1\n\"-1,234,567\",2", [1234.0, -1234567.0]),
        ("x;y\n1\u{a0}234,5;1\n1,5E+3;2", [1234.5, 1500.0]),
        ("x;y\n1'234.5;1\n.5;2", [1234.5, 0.5]),
    ] {
        assert_eq!(x(text).unwrap(), values, "{text:?}");
    }
}

#[test]
fn an_ambiguous_number_names_its_place_and_the_option() {
    for text in [
        "y;x\n1;7\n2;1,234",
        "y;x\n1;7\n2;1.234",
        "y,x\n1.5,7\n2,\"1,234\"",
        "y,x\n1,7.5\n2,\"1,234\"",
        "y\tx\n1,5\t7\n2\t1.234",
    ] {
        assert_refused(x(text), &["line 3, column 1", "ambiguous", "decimal_mark"]);
    }
    for (mark, value) in [(DecimalMark::Point, 1234.0), (DecimalMark::Comma, 1.234)] {
        let table = Table::options()
            .decimal_mark(mark)
            .read_from(&b"x;y\n1,234;1"[..]);
        assert_eq!(table.unwrap().numbers("x").unwrap()[0], value);
    }
}

#[test]
fn one_column_of_decimal_commas_needs_the_option() {
    let text = "x\n1,5\n2,5\n";
    assert_refused(read(text), &["line 1", "decimal_mark"]);
    let table = Table::options()
        .decimal_mark(DecimalMark::Comma)
        .read_from(text.as_bytes());
    assert_eq!(table.unwrap().numbers("x").unwrap().to_vec(), [1.5, 2.5]);
}

#[test]
fn a_bad_value_is_an_error_only_where_it_is_used() {
    for (values, cause, is_numeric) in [
        (&["", "NA", "?", "NaN", "#N/A"][..], "drop_missing", true),
        (&["inf", "-Infinity", "1e999"], "not a finite number", true),
        (&["2,5"], "decimal mark of its column", true),
        (
            &[
                "ca. 3", "1.2.3", "12,34,5", "--1", "1 2", "5%", "0x10", "-", "1,",
            ],
            "not a number",
            false,
        ),
    ] {
        for value in values {
            let table = read(format!("y;x\n1;1.5\n2;{value}\n3;2.5")).unwrap();
            assert_refused(
                table.numbers("x"),
                &["line 3, column 1 (\"x\")", value, cause],
            );
            assert_eq!(table.is_numeric("x").unwrap(), is_numeric, "{value}");
            assert_eq!(table.numbers("y").unwrap().to_vec(), [1.0, 2.0, 3.0]);
        }
    }
}

#[test]
fn rows_far_below_the_sample_are_held_to_the_same_rules() {
    let integers = format!("x;y\n{}", "007;1\n".repeat(5000));
    assert_eq!(
        x(&format!("{integers}1,5;1\n1,234;1")).unwrap()[5000..],
        [1.5, 1.234]
    );
    assert_refused(
        x(&format!("{integers}1,234;1")),
        &["line 5002", "ambiguous"],
    );
    let thousands = format!("x\ty\n{}4.000\t2,5\n", "1.250\t1\n".repeat(5000));
    assert_refused(x(&thousands), &["line 5002", "column 0", "decimal_mark"]);
    let labels = read(format!("{integers}A7;1")).unwrap();
    assert_eq!(labels.text("x").unwrap()[4999..], ["007", "A7"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_bit_survives_any_delimiter_mark_and_quoting(
        rows in prop::collection::vec([prop::num::f64::NORMAL, prop::num::f64::ANY], 1..6),
        delimiter in prop::sample::select(vec![",", ", ", ";", "\t", "|", "  "]),
        line_end in prop::sample::select(vec!["\n", "\r\n", "\r"]),
        (has_header, has_commas, has_quotes) in any::<(bool, bool, bool)>(),
    ) {
        let rows: Vec<[f64; 2]> = rows.iter().map(|row| row.map(|it| if it.is_finite() { it } else { 0.5 })).collect();
        let quote = if has_quotes || has_commas && delimiter.contains(',') { "\"" } else { "" };
        let mark = if has_commas { "," } else { "." };
        let spell = |value: f64| format!("{quote}{value:.17e}{quote}").replace('.', mark);
        let header = has_header.then(|| format!("a{delimiter}b"));
        let lines = header.into_iter().chain(rows.iter().map(|row| row.map(spell).join(delimiter)));
        let table = read(lines.collect::<Vec<_>>().join(line_end)).unwrap();
        for column in 0..2 {
            let bits: Vec<u64> = rows.iter().map(|row| row[column].to_bits()).collect();
            prop_assert_eq!(table.numbers(column).unwrap().mapv(f64::to_bits).to_vec(), bits);
        }
    }
}

#[test]
fn padded_decimals_beside_whole_numbers_could_be_thousands() {
    let late = format!("x,y\n{}2,700\n", "1,3.100\n".repeat(2000));
    let later = format!("x\ty\n{}2\t3.100\n", "1\t700\n".repeat(2000));
    for text in [
        "x,y\n1,700\n2,3.100\n3,12.000\n",
        "x\ty\n2\t3.100\n1\t700\n",
        "x,y\n0.5,3.100\n2,700\n",
        &late,
        &later,
    ] {
        assert_refused(
            read(text).unwrap().numbers("y"),
            &["thousands", "decimal_mark"],
        );
        for (mark, value) in [(DecimalMark::Comma, 3100.0), (DecimalMark::Point, 3.1)] {
            let table = Table::options()
                .decimal_mark(mark)
                .read_from(text.as_bytes());
            assert!(
                table
                    .unwrap()
                    .numbers("y")
                    .unwrap()
                    .iter()
                    .any(|&it| it == value)
            );
        }
    }
    for (text, value) in [
        ("x,y\n1,2.375\n2,7\n", 2.375),
        ("x,y\n1,3.100\n2,4.000\n", 3.1),
    ] {
        assert_eq!(read(text).unwrap().numbers("y").unwrap()[0], value);
    }
}

#[test]
fn rows_to_predict_keep_the_marks_of_the_training_file() {
    let training = "size;y\n310,5;1\n2.400,0;2\n";
    let selection = Selection::target("y");
    let streamed = Table::options().accumulate(file(training), &selection, &Params::default());
    for encoding in [
        read(training).unwrap().select(&selection).unwrap().encoding,
        streamed.unwrap().encoding,
    ] {
        for (new, size) in [
            ("size\n1.375\n", 1375.0),
            ("size\n1.300\n800\n", 1300.0),
            ("size;other\n1,375;2\n", 1.375),
            ("size\n1.375\n0.5\n", 1.375),
            ("size,other\n1.375,0.5\n", 1.375),
        ] {
            assert_eq!(
                encoding.features(&read(new).unwrap()).unwrap()[(0, 0)],
                size,
                "{new}"
            );
        }
    }
}
