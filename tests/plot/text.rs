//! Titles, labels and feature names.

use ndarray_ols::LinearRegression;
use ndarray_ols::ndarray::array;
use ndarray_ols::plot::Plot;

use crate::picture::{Picture, distance};
use crate::{diagnostic_pictures, line_data, plane_data, plot_of_fit};

#[test]
fn the_axes_are_named_as_in_the_equation_by_default() {
    let (x, y) = plane_data([1.0, 3.0]);
    let named = LinearRegression::builder().feature_names(["rooms", "age"]);
    for (params, names) in [
        (LinearRegression::builder(), ["x0", "x1", "y"]),
        (named, ["rooms", "age", "y"]),
    ] {
        let plot = Plot::fit(&params.fit(&x, &y).unwrap(), &x, &y).unwrap();
        assert_eq!(plot.to_svg().unwrap(), plot.labels(names).to_svg().unwrap());
    }
}

#[test]
fn each_label_is_by_its_own_axis() {
    let (x, y) = line_data();
    let picture = Picture::of(&plot_of_fit(&x, &y).labels(["dose", "response"]));
    let [dose, response] = ["dose", "response"].map(|text| picture.position_of(text).unwrap());
    assert!(
        picture
            .points
            .iter()
            .all(|p| response[0] < p[0] && p[1] < dose[1])
    );

    // The three axes share no tick value, so the tick nearest to a name tells which one it names.
    let (x, y) = plane_data([1.0, 3.0]);
    let plot = plot_of_fit(&(x + array![100.0, 200.0]), &y).labels(["a", "b", "c"]);
    let picture = Picture::of(&plot);
    for (name, values) in [
        ("a", 100.0..=104.0),
        ("b", 200.0..=202.0),
        ("c", 10.0..=35.0),
    ] {
        let at = picture.position_of(name).unwrap();
        let (_, nearest) = (picture.texts.iter())
            .filter_map(|text| Some((distance(text.at, at), text.content.parse().ok()?)))
            .min_by(|a: &(f64, f64), b| a.0.total_cmp(&b.0))
            .unwrap();
        assert!(values.contains(&nearest), "{name} is beside {nearest}");
    }
}

#[test]
fn titles_and_labels_stay_text() {
    let title = "</text><b>Größe & \"price\"</b>";
    let labels = ["a\u{0}b\u{1b}c", "<!-- 面積", "]]>\u{ffff}\n&amp;"];
    let shown = ["a b c", "<!-- 面積", "]]>  &amp;"];
    for (x, y) in [line_data(), plane_data([1.0, 3.0])] {
        let axes = x.ncols() + 1;
        let plot = plot_of_fit(&x, &y).title(format!("{title}\u{7}"));
        let picture = Picture::of(&plot.labels(labels.into_iter().take(axes)));
        picture.assert_shows(title);
        shown[..axes]
            .iter()
            .for_each(|text| picture.assert_shows(text));
    }
}

#[test]
fn there_must_be_one_label_for_each_axis() {
    let (x, y) = plane_data([1.0, 3.0]);
    let error = plot_of_fit(&x, &y).labels(["a", "b"]).to_svg().unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"labels is ["a", "b"], but must be 3 names: one for each axis, the vertical one last"#
    );
}

#[test]
fn feature_names_stay_text_in_the_equation() {
    let (x, y) = line_data();
    for (name, shown) in [
        ("<i>&\u{0}\u{202e}x", "<i>&  x"),
        ("a\u{2067}b", "a b"),
        ("\n<polyline a=\"", " <polyline a=\""),
    ] {
        let model = LinearRegression::builder()
            .feature_names([name])
            .fit(&x, &y)
            .unwrap();
        let picture = Picture::of(&Plot::fit_with_bands(&model, &x, &y, 0.9).unwrap());
        picture.assert_shows(shown.trim());
        picture.assert_shows(&format!("y = 2.00000 {shown} + 10.00000, R² = 0.833"));
    }
}

#[test]
fn long_text_shrinks_then_loses_its_middle_to_stay_on_the_page() {
    /// The smallest font that is easy to read, in pixels.
    const READABLE: f64 = 10.0;

    // With the mean width of a character over the font size, in common sans-serif fonts.
    for (name, ems, is_whole) in [
        ("dissolved oxygen in mol per litre".to_owned(), 0.55, true),
        (
            "concentration of dissolved oxygen in mol per litre".repeat(999),
            0.55,
            false,
        ),
        ("HOUSEHOLD".repeat(30), 0.72, false),
        ("W".repeat(200), 0.99, false),
        ("面積".repeat(100), 1.0, false),
    ] {
        for (x, y) in [line_data(), plane_data([1.0, 3.0])] {
            let plot = plot_of_fit(&x, &y).title(&name);
            let picture = Picture::of(&plot.labels(vec![&name; x.ncols() + 1]));
            let is_name = |content: &str| match content.split_once('…') {
                Some((start, end)) => !is_whole && name.starts_with(start) && name.ends_with(end),
                None => content == name,
            };
            let names: Vec<_> = picture
                .texts
                .iter()
                .filter(|t| is_name(&t.content))
                .collect();
            assert_eq!(names.len(), x.ncols() + 2);
            for text in names {
                let [start, end] = text.span(ems);
                assert!(0.0 <= start && end <= picture.size[0], "{text:?}");
                assert!(text.font_size >= READABLE, "{text:?}");
            }
        }
    }
}

#[test]
fn long_feature_names_leave_the_numbers_of_the_equation() {
    let (x, y) = plane_data([1.0, 3.0]);
    let names = ["W", "面"].map(|letter| letter.repeat(500));
    let model = LinearRegression::builder()
        .feature_names(names)
        .fit(&x, &y)
        .unwrap();
    let svg = Plot::fit(&model, &x, &y).unwrap().to_svg().unwrap();
    for part in ["y = 1.00000 W", "W + 3.00000 面", "面 + 20.00000, R²"] {
        assert!(svg.contains(part), "no {part:?}");
    }
}

#[test]
fn a_long_target_name_leaves_them_too() {
    let (x, y) = plane_data([1.0, 3.0]);
    let [target, names @ ..] = ["M", "W", "面"].map(|letter| letter.repeat(500));
    let params = LinearRegression::builder().feature_names(names);
    let model = params.target_name(target).fit(&x, &y).unwrap();
    let svg = Plot::fit(&model, &x, &y).unwrap().to_svg().unwrap();
    for part in ["M = 1.00000 W", "W + 3.00000 面", "面 + 20.00000, R²"] {
        assert!(svg.contains(part), "no {part:?}");
    }
}

#[test]
fn short_names_leave_their_room_to_a_long_one() {
    let (x, y) = plane_data([1.0, 3.0]);
    let params =
        LinearRegression::builder().feature_names(["age", "distance to the nearest school"]);
    let model = params.target_name("price").fit(&x, &y).unwrap();
    let svg = Plot::fit(&model, &x, &y).unwrap().to_svg().unwrap();
    assert!(svg.contains("price = 1.00000 age + 3.00000 distance to the nearest school + "));
}

#[test]
fn every_axis_of_the_target_has_its_name() {
    let (x, y) = line_data();
    let plain = LinearRegression::builder();
    for (params, name) in [
        (plain.clone(), "values"),
        (plain.target_name("price"), "price"),
    ] {
        let model = params.fit(&x, &y).unwrap();
        let predicted = Picture::of(&Plot::predicted(&model, &x, &y).unwrap());
        predicted.assert_shows(&format!("actual {name}"));
        predicted.assert_shows(&format!("predicted {name}"));
        let [residuals, _, scale, _] = diagnostic_pictures(&model.diagnostics(&x, &y).unwrap());
        residuals.assert_shows(&format!("fitted {name}"));
        scale.assert_shows(&format!("fitted {name}"));
    }
}
