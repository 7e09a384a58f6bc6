//! Choosing columns, dropping rows, and categorical features.

use ndarray::array;
use ndarray_ols::io::{Selection, Table};
use ndarray_ols::{Covariance, Error, Params};

use crate::{assert_refused, file, read};

fn homes() -> Table {
    read("Floor Area,town,rooms,blank,price\n1,b,10,,5\n2,A,9.0,,NA\n3,C,9,,7\n4,b,2,,8\n").unwrap()
}

#[test]
fn a_column_is_found_by_name_or_position() {
    for name in ["Floor Area", " floor  AREA", "floorarea", "0"] {
        assert_eq!(homes().numbers(name).unwrap(), array![1.0, 2.0, 3.0, 4.0]);
    }
    let offer = r#""Floor Area", "town", "rooms", "blank", "price""#;
    assert_refused(homes().numbers("area"), &["no column \"area\"", offer]);
    assert_refused(homes().numbers(5), &["no column \"5\"", offer]);
}

#[test]
fn a_repeated_name_is_an_error_only_where_it_is_used() {
    let table = read("a,a,Bb,bB,y\n1,2,3,4,5\n").unwrap();
    assert_refused(table.numbers("a"), &["repeated", "[0, 1]"]);
    assert_refused(table.numbers("bb"), &["repeated", "[2, 3]"]);
    assert_refused(table.select(&Selection::target("y")), &["repeated"]);
    let data = table
        .select(&Selection::target("bB").features([1]))
        .unwrap();
    assert_eq!((data.x, data.y), (array![[2.0]], array![4.0]));
    for features in [["y", "Bb"], ["Bb", "2"]] {
        assert_refused(
            table.select(&Selection::target("y").features(features)),
            &["twice"],
        );
    }
}

#[test]
fn missing_values_are_dropped_only_on_request_and_counted() {
    let (table, selection) = (homes(), Selection::target("price"));
    assert_refused(
        table.select(&selection),
        &["line 3, column 4", "drop_missing"],
    );
    let data = table.select(&selection.drop_missing(true)).unwrap();
    assert_eq!(data.x, array![[1.0, 10.0], [3.0, 9.0], [4.0, 2.0]]);
    assert_eq!((data.y.to_vec(), data.n_dropped), (vec![5.0, 7.0, 8.0], 1));
    assert_eq!(
        data.encoding.left_out(),
        [
            r#""town": "b" on line 2 is not a number"#,
            r#""blank": it has no values"#
        ]
    );
    let clusters = Covariance::clustered(table.text_at("town", data.rows()).unwrap());
    assert_eq!(clusters, Covariance::Clustered(vec![0, 1, 0]));
    assert_refused(table.text_at("town", [4]), &["below 4"]);
    assert_refused(table.text("price"), &["line 3", "missing"]);

    let none_left = Selection::target("blank").drop_missing(true);
    assert!(matches!(table.select(&none_left), Err(Error::NoRows)));
    let text = Selection::target("price")
        .features(["town"])
        .drop_missing(true);
    assert_refused(table.select(&text), &["line 2, column 1", "categorical"]);
}

#[test]
fn indicators_are_named_and_ordered_as_in_r() {
    let selection = Selection::target(0)
        .features(["rooms"])
        .categorical(["town", "rooms"]);
    let data = homes().select(&selection).unwrap();
    assert_eq!(
        data.encoding.feature_names(),
        ["rooms9", "rooms10", "townb", "townC"]
    );
    assert_eq!(
        data.x,
        array![[0, 1, 1, 0], [1, 0, 0, 0], [1, 0, 0, 1], [0, 0, 1, 0]].mapv(f64::from)
    );
    // The only row of town A is dropped, and with it the level.
    let selection = Selection::target("price")
        .categorical(["town"])
        .drop_missing(true);
    let encoding = homes().select(&selection).unwrap().encoding;
    assert_eq!(encoding.feature_names(), ["Floor Area", "townC", "rooms"]);
    let levels: Vec<_> = encoding.levels().collect();
    assert_eq!(levels, [("town", &["b".to_owned(), "C".to_owned()][..])]);
}

#[test]
fn labels_that_look_alike_are_one_label() {
    let table = read("y,cafe\u{301}\n1,\u{e9} a\n2,e\u{301} a\n3,\u{e9}\u{a0}a\n").unwrap();
    assert_eq!(table.text("caf\u{e9}").unwrap(), ["\u{e9} a"; 3]);
}

#[test]
fn long_keys_stay_distinct_levels() {
    let table = read("key,y\n9007199254740992,1\n9007199254740993,2\n").unwrap();
    let data = table.select(&Selection::target("y").categorical(["key"]));
    assert_eq!(data.unwrap().x, array![[0.0], [1.0]]);
}

#[test]
fn declared_levels_set_the_base() {
    let with = |levels: &[&str]| {
        homes().select(
            &Selection::target(0)
                .features(["town"])
                .levels("town", levels),
        )
    };
    assert_eq!(
        with(&["C", "b", "A"]).unwrap().encoding.feature_names(),
        ["townb", "townA"]
    );
    assert_refused(with(&["C", "b"]), &["line 3", "\"A\" is not a known level"]);
    assert_refused(with(&["C", "C"]), &["repeats"]);
    assert_refused(with(&["C"]), &["2 to 4096 levels, but has 1"]);
}

#[test]
fn names_and_levels_carry_over_to_rows_to_predict() {
    let table = read("cut,size,price\nFair,1,3\nFair,2,5\nGood,1,13\nGood,3,17\n").unwrap();
    let data = table
        .select(&Selection::target("price").categorical(["cut"]))
        .unwrap();
    let model = data.fit().unwrap();
    assert_eq!(
        format!("{model:.3}"),
        "price = 10.000 cutGood + 2.000 size + 1.000"
    );
    assert!(
        model
            .summary()
            .unwrap()
            .to_string()
            .starts_with("Target: price\n")
    );

    let features = |text| data.encoding.features(&read(text).unwrap());
    assert_eq!(
        features("SIZE;Cut\n2,5;Good\n").unwrap(),
        array![[1.0, 2.5]]
    );
    assert_refused(
        features("size,cut\n1,Good\n2,Ideal"),
        &["line 3, column 1", r#""Fair", "Good""#],
    );
    assert_refused(
        features("size,cut\n1,Good\n,Good"),
        &["line 3, column 0", "missing"],
    );
    assert_refused(features("size,colour\n1,E"), &["no column \"cut\""]);
}

#[test]
fn an_index_that_pandas_saved_twice_is_no_feature() {
    let table = read("Unnamed: 0.1,Unnamed: 0,x,y\n0,0,5,1\n1,1,3,2\n").unwrap();
    let data = table.select(&Selection::target("y")).unwrap();
    assert_eq!(data.encoding.feature_names(), ["x"]);
    assert_eq!(data.encoding.left_out().len(), 2);
    for (header, features) in [
        ("...1,a,x,y", vec!["a", "x"]),
        (",X,x,y", vec!["x"]),
        ("a,X,x,y", vec!["a", "X", "x"]),
    ] {
        let table = read(format!("{header}\n1,1,5,1\n2,2,3,2\n")).unwrap();
        let data = table.select(&Selection::target("y")).unwrap();
        assert_eq!(data.encoding.feature_names(), features);
    }
}

#[test]
fn a_number_is_one_label_however_it_is_spelled() {
    let table = read("firm,code,y\n7,7,1\n7.0,7.0,2\n8,x,3\n8e0,x,5\n").unwrap();
    assert_eq!(table.text("firm").unwrap(), ["7", "7", "8", "8"]);
    assert_eq!(table.text("code").unwrap(), ["7", "7.0", "x", "x"]);
}

/// `y = 2x + 5 [g is a] + 1 [g is b] + 3 [h is v]`, in the columns of R's `y ~ 0 + x + g + h`.
#[test]
fn without_an_intercept_the_first_factor_keeps_every_level() {
    let text = "x,g,h,y\n1,a,u,7\n3,a,v,14\n2,b,u,5\n7,b,v,18\n4,b,u,9\n";
    let selection = Selection::target("y").categorical(["g", "h"]);
    let (table, no_intercept) = (read(text).unwrap(), Params::default().fit_intercept(false));
    let data = table.select(&selection).unwrap();
    let another_model = data.encoding.params().fit_intercept(false);
    assert_refused(
        another_model.fit(&data.x, &data.y),
        &["\"g\"", "Selection::fit_intercept"],
    );

    let streamed = Table::options().accumulate(file(text), &selection, &no_intercept);
    let (with_intercept, data) = (
        data.fit().unwrap(),
        table.select(&selection.fit_intercept(false)).unwrap(),
    );
    let by_g = Selection::target("y")
        .features(["g"])
        .categorical(["g"])
        .fit_intercept(false);
    let by_g = table.select(&by_g).unwrap().fit().unwrap();
    assert_eq!(with_intercept.anova(&by_g).unwrap().df, 2);
    for model in [data.fit(), streamed.unwrap().accumulator.fit()] {
        assert_eq!(
            format!("{:.6}", model.unwrap()),
            "y = 2.000000 x + 5.000000 ga + 1.000000 gb + 3.000000 hv"
        );
    }
}
