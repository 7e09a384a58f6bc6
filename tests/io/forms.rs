//! Files as people save them give the table of a clean one.

use ndarray::array;
use ndarray_ols::io::{Selection, Table};

use crate::{file, read};

#[track_caller]
fn assert_clean(bytes: impl AsRef<[u8]>, selection: &Selection) {
    let shown = String::from_utf8_lossy(bytes.as_ref());
    let data = Table::read(file(&bytes)).and_then(|table| table.select(selection));
    let data = data.unwrap_or_else(|error| panic!("{shown:?}: {error}"));
    assert_eq!(data.x, array![[1.5], [2.0], [-3.25]], "{shown:?}");
    assert_eq!(data.y, array![4.0, 5.5, 6.0], "{shown:?}");
}

#[test]
fn files_with_a_header_read_alike() {
    for text in [
        "x,y\n1.5,4\n2,5.5\n-3.25,6\n",
        "\u{feff}x,y\r\n1.5,4\r\n2,5.5\r\n-3.25,6",
        "x,y\r1.5,4\r2,5.5\r-3.25,6\r",
        "x;y\n1,5;4\n2;5,5\n−3,25;6\n",
        "x|y\n1.5|4\n2|5.5\n-3.25|6\n",
        "x\ty\n1,5\t4\n2\t5,5\n-3,25\t6\n",
        "  x   y\n  1,5\t 4 \n2 5,5\n-3,25 6\n",
        "\"x\",\"y\"\n\"1,5\",\"4\"\n2,\"5,5\"\n\"-3,25\",6\n",
        " X , Y \n 15e-1 , +4. \n2,\u{a0}5.5\n-3.25,6\n",
        "Sales, by year\n\nx,y\n1.5,4\n2,5.5\n-3.25,6\n",
        "Sales 2020\n\nx y\n1.5 4\n2 5.5\n-3.25 6\n",
        "My data\n\nx y\n1.5 4\n2 5.5\n-3.25 6\n",
        "\"Big\" sales, 2020, all\nx,y\n1.5,4\n2,5.5\n-3.25,6\n",
        "Report,,\nRows:,3,\n,,\nn,x,y\na,1.5,4\nb,2,5.5\nc,-3.25,6\n,,\n",
        "Device: A\nDate,2024-01-01\nGain,10\n\nx,y\n1.5,4\n2,5.5\n-3.25,6\n",
        "[Header]\nGain\t10\n[Data]\nx\ty\n1.5\t4\n2\t5.5\n-3.25\t6\n",
        "Model,A,B\nGain,10,dB\nt,x,y\n0:01,1.5,4\n0:02,2,5.5\n0:03,-3.25,6\n",
        "Gain = 10\nt x y\n0:01 1.5 4\n0:02 2 5.5\n0:03 -3.25 6\n",
        "\"x\",\"y\"\n\"1.5\",\"4\",\n\"2\",\"5.5\",\n\"-3.25\",\"6\",\n",
        "sep=;\nx;y\n1,5;4\n2;5,5\n-3,25;6\n",
        "# a \"note\nx,y\n1.5,4\n# 9,9\n\n  \n2,5.5\n#end\n-3.25,6\n\n",
        "# made by numpy\n# x y\n1.5 4\n2 5.5\n-3.25 6\n",
        "#,x,y\n1,1.5,4\n2,2,5.5\n3,-3.25,6\n",
        "x,y,\n1.5,4,\n2,5.5,\n-3.25,6,\n",
        "x,y\n1.5,4,\n2,5.5,\n-3.25,6,\n",
        "x,y,\n1.5,4\n2,5.5\n-3.25,6\n",
        ",x,y\n#N/A,1.5,4\n\"#2\",2,5.5\nNA,-3.25,6\n",
        "x, note, y\n1.5, \"a, \"\"b\"\"\" , 4\n2, \"two\n\n# lines\", 5.5\n-3.25, 5\" nail, 6\n",
        "room\tx\ty\nhall 1\t1.5\t4\nhall 2\t2\t5.5\nhall 3\t-3.25\t6\n",
        "a, b;x;y\nc, d;1,5;4\ne, f;2;5,5\ng, h;-3,25;6\n",
    ] {
        assert_clean(text, &Selection::target("y").features(["x"]));
    }
}

#[test]
fn row_names_of_r_and_pandas_are_no_feature() {
    for text in [
        ",x,y\n0,1.5,4\n1,2.0,5.5\n2,-3.25,6\n",
        "'';'x';'y'\n'1';1,5;4\n'2';2;5,5\n'3';-3,25;6\n",
        "'x' 'y'\n'1' 1.5 4\n'2' 2 5.5\n'3' -3.25 6\n",
        "'x','y'\n'1',1.5,4\n'2',2,5.5\n'3',-3.25,6\n",
        "'x'\t'g'\t'y'\n'a b'\t1.5\t'u'\t4\n'c'\t2\t'v'\t5.5\n'd'\t-3.25\t'u'\t6\n",
    ] {
        assert_clean(text.replace('\'', "\""), &Selection::target("y"));
    }
}

#[test]
fn files_without_a_header_keep_their_first_row() {
    for text in [
        "1.5,4\n2,5.5\n-3.25,6",
        "1,5;4\n2;5,5\n-3,25;6",
        "1,5 4\n2 5,5\n-3,25 6",
        "1.5  4\t\"a b\"\n2  5.5\t\"c\"\n-3.25  6\t\"d e f\"",
        "1.5,4,a;b\n2,5.5,c;d\n-3.25,6,e;f",
        "1.5\t4\thall 1\n2\t5.5\thall 2\n-3.25\t6\thall 3",
        "Report,,\n,,\n1.5,4,a\n2,5.5,b\n-3.25,6,c",
        "Report\n1.5;4\n2;5.5\n-3.25;6",
        "1.5\t4\t1\n2\t5.5\tca. 2\n-3.25\t6\t3",
        "# only a note\n1.5,4,\n2,5.5,\n-3.25,6,",
    ] {
        assert_clean(text, &Selection::target(1).features([0]));
    }
    for text in [
        "0,1\n1,3\n2,5",
        "NA,NA\n1,2\n3,4",
        "a,,\nb,1,2\nc,3,4",
        "2001,2002\n2003,2004\n1,2",
    ] {
        assert_eq!(read(text).unwrap().n_rows(), 3, "{text:?}");
    }
}

#[test]
fn labelled_rows_are_not_taken_for_settings() {
    let table = read("name,x,y\nAnn,1,2\nBo,3,4\nCy,ill,ill\n3M,5,6\n").unwrap();
    assert_eq!(table.lines(), [2, 3, 4, 5]);
}

#[test]
fn utf_16_of_either_order_is_read() {
    let text = "\u{feff}größe\ty\r\n1.5\t4\r\n2\t5.5\r\n-3.25\t6\r\n";
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(to_bytes).collect();
        assert_clean(bytes, &Selection::target("y").features(["GRÖßE"]));
    }
}

#[test]
fn every_line_is_accounted_for() {
    let table = read("Title\n\nx,y,z\r\n1,\"a\nb\",2\r# note\n\n,,\n3,c,4\n").unwrap();
    let skipped = table.skipped();
    assert_eq!(table.lines(), [4, 9]);
    assert_eq!(table.text("y").unwrap(), ["a\nb", "c"]);
    assert_eq!(
        (skipped.leading_lines, skipped.comments, skipped.empty_rows),
        (2, 1, 2)
    );
}

#[test]
fn one_column_is_a_table() {
    for (text, name) in [
        ("house price\n1.5\n2\n3\n", "house price"),
        ("x\n1,5\n2\n3\n", "x"),
        ("1.5\n2\n3", "column0"),
    ] {
        let table = read(text).unwrap();
        assert_eq!(table.names(), [name]);
        assert_eq!(table.numbers(0).unwrap(), array![1.5, 2.0, 3.0]);
    }
    assert_eq!(read("x\n1\n\"\"\n3\n").unwrap().n_rows(), 3);
}

#[test]
fn odd_names_are_names() {
    assert_eq!(
        read("id,2019,2020\n1,5,6\n2,7,8").unwrap().names(),
        ["id", "2019", "2020"]
    );
    assert_eq!(
        read("inf,Na,\n1,5,6\n2,7,8").unwrap().names(),
        ["inf", "Na", "column2"]
    );
    assert_eq!(read("x,y\n").unwrap().names(), ["x", "y"]);
}

#[test]
fn a_row_cap_stops_before_a_bad_row() {
    let options = Table::options().max_rows(2);
    let table = options.read_from(&b"x,y\n1,2\n\n3,4\n5\n"[..]).unwrap();
    assert_eq!(table.numbers("y").unwrap(), array![2.0, 4.0]);
}
