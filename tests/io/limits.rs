//! Input past a limit is refused after a bounded read: the inputs here never end.

use std::io::{Read, repeat};

use ndarray_ols::io::{Selection, Table};

use crate::counting::with_thread_peak;
use crate::{assert_refused, read};

const MAX_FIELD_BYTES: usize = 128 << 10;

#[test]
fn an_endless_line_or_quote_is_refused_in_little_memory() {
    let long_table = format!("x,y\n{}", "1,2\n".repeat(2000));
    for (start, filler, phrases) in [
        ("", b'7', ["line 1:", "4194304 bytes"]),
        ("", b'\n', ["8388608 bytes", "skip_lines"]),
        (&long_table, b',', ["line 2002:", "4194304 bytes"]),
        ("x,y\n1,2\n3,\"", b'\n', ["line 3:", "not closed"]),
    ] {
        let input = start.as_bytes().chain(repeat(filler));
        let (result, peak) = with_thread_peak(|| Table::options().read_from(input));
        assert_refused(result, &phrases);
        assert!(peak < 32 << 20, "{peak} bytes");
    }
}

#[test]
fn a_field_may_reach_its_limit_and_no_further() {
    let with_field = |bytes| read(format!("x,y\n1,a\n2,{}\n", "a".repeat(bytes)));
    let table = with_field(MAX_FIELD_BYTES).unwrap();
    assert_eq!(table.text("y").unwrap()[1].len(), MAX_FIELD_BYTES);
    assert_refused(
        with_field(MAX_FIELD_BYTES + 1),
        &["line 3", "column 1", "131072 bytes"],
    );
}

#[test]
fn columns_may_reach_their_limit_and_no_further() {
    let with_columns = |count| read(vec!["7"; count].join(","));
    let data = with_columns(1 << 17).unwrap().select(&Selection::target(0));
    assert_eq!(data.unwrap().x.dim(), (1, (1 << 17) - 1));
    assert_refused(with_columns((1 << 17) + 1), &["line 1", "131072 columns"]);
}

#[test]
fn a_key_is_not_made_into_indicators() {
    let text: String = (0..4097).map(|row| format!("k{row},1\n")).collect();
    let selection = Selection::target(1).categorical([0]);
    assert_refused(
        read(text).unwrap().select(&selection),
        &["4096 levels, but has more"],
    );
}
