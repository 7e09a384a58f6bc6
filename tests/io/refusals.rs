//! Malformed and ambiguous files, and the options that settle them.

use ndarray_ols::Error;
use ndarray_ols::io::{Delimiter, LineProblem, ReadOptions, Table};

use crate::{assert_refused, read};

fn rows(options: ReadOptions, text: &str) -> usize {
    options.read_from(text.as_bytes()).unwrap().n_rows()
}

#[test]
fn a_ragged_row_is_refused_wherever_it_is() {
    for (text, at, found) in [
        ("x,y\n1,2\n3\n4,5", 3, 1),
        ("x,y\r1,2\r3,4\r5,6,7", 4, 3),
        ("x y\n1 2\n\n3\n4 5", 4, 1),
        ("1\n2,3\n4,5", 1, 1),
        ("1,2,3\n4,5\n6,7", 1, 3),
        ("x,y\n1\n2\n3", 2, 1),
    ] {
        let ragged = LineProblem::Ragged { found, expected: 2 };
        let result = read(text);
        let is_named = matches!(&result, Err(Error::Line { line, problem }) if *line == at && *problem == ragged);
        assert!(is_named, "{text:?}: {result:?}");
    }
}

#[test]
fn a_narrow_header_is_not_taken_for_a_title() {
    let text = "x,y\n1,5,2\n2,5,3\n";
    assert_refused(read(text), &["line 1", "column 2 is absent", "skip_lines"]);
    let declared = Table::options().header(true).read_from(text.as_bytes());
    assert_refused(declared, &["line 1", "column 2 is absent"]);
    let table = Table::options().skip_lines(1).read_from(text.as_bytes());
    assert_eq!(table.unwrap().lines(), [2, 3]);
}

#[test]
fn a_line_that_could_be_header_or_row_needs_the_option() {
    for text in [
        "2019,2020\n1,2\n3,4",
        "country,2020,2019\nPeru,1,2\nChad,3,4",
        "0,1\n0.5,1.5\n2.5,3.5",
        ",0,1\n0,5,6\n1,7,8",
        "800,900,1000\n0.5,1.5,0.1\n2.5,3.5,0.2",
        "oops,7\n1,2\n3,4",
        "cut,color\nGood,E\nFair,D",
    ] {
        assert_refused(read(text), &["line 1", "ReadOptions::header"]);
        assert_eq!(rows(Table::options().header(true), text), 2);
        assert_eq!(rows(Table::options().header(false), text), 3);
    }
}

#[test]
fn a_bad_first_row_is_not_taken_for_a_header() {
    for text in ["Ann,12kg\nBo,3\nCy,4", "Ann,-\nBo,3\nCy,4"] {
        assert_refused(read(text).unwrap().numbers(1), &["line 1, column 1"]);
        assert_eq!(rows(Table::options().header(true), text), 2);
    }
}

#[test]
fn a_line_that_could_be_comment_or_row_needs_the_option() {
    for (text, line) in [
        ("id,y\na,1\n#2,2\nc,3", "line 3"),
        ("#1,1\nb,2\nc,3", "line 1"),
    ] {
        assert_refused(read(text), &[line, "ReadOptions::comments"]);
        assert_eq!(rows(Table::options().comments(true), text), 2);
        assert_eq!(rows(Table::options().comments(false), text), 3);
    }
}

#[test]
fn a_stray_quote_swallows_no_row() {
    for text in [
        "x,y\n1,a\n2,\"b\n3,c\n4,d",
        "x,y\n1,a\n2,\"b\n3,\"c\"",
        "x,y\n1,2\n2,\"1\"2",
    ] {
        assert_refused(read(text), &["line 3", "quote that opens column 1"]);
    }
    let ditto = "x,y\n1,a\n2,\"\n3,\"\n";
    assert_refused(read(ditto), &["line 3", "allow_rows_in_quotes"]);
    assert_eq!(rows(Table::options().allow_rows_in_quotes(true), ditto), 2);
}

#[test]
fn a_header_one_short_above_row_names_is_refused() {
    assert_refused(
        read("u,v,memo\nann,3,1.5,\nbob,5,2.5,\n"),
        &["line 1", "row names"],
    );
    // A first column that is no list of names leaves only the delimiter at the end to explain.
    assert_eq!(
        read("u,v\n3,1.5,\n5,2.5,\n").unwrap().numbers("v").unwrap()[1],
        2.5
    );
}

#[test]
fn a_byte_order_mark_does_not_excuse_bad_bytes() {
    assert_refused(
        read(b"\xef\xbb\xbftown,y\nK\xf6ln,1\nK\xe4ln,2\n"),
        &["line 2", "not UTF-8"],
    );
}

#[test]
fn a_delimiter_that_is_set_is_used() {
    let options = Table::options().delimiter(Delimiter::Comma);
    let table = options.read_from(&b"1,5;2,5\n3,5;4,5"[..]).unwrap();
    assert_eq!(table.text(1).unwrap(), ["5;2", "5;4"]);
}

#[test]
fn input_that_is_no_table_says_why() {
    assert_refused(
        read(b"x,y\n1,a\n2,caf\xe9\n"),
        &["line 3", "save the file as UTF-8"],
    );
    for text in ["", "\u{feff}", "\n \n", "# note\n"] {
        assert!(matches!(read(text), Err(Error::NoTable)), "{text:?}");
    }
    let folder = tempfile::tempdir().unwrap();
    assert_refused(
        Table::read(folder.path().join("absent.csv")),
        &["cannot read", "absent.csv"],
    );
    assert_refused(Table::read(&folder), &["cannot read"]);
}
