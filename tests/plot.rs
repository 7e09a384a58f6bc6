//! Plots, checked by parsing their SVG and measuring what is drawn.

use std::fs;
use std::path::Path;

use approx::assert_abs_diff_eq;
use ndarray_ols::ndarray::{Array1, Array2, array, s};
use ndarray_ols::plot::Plot;
use ndarray_ols::{Error, LinearRegression, Quantity};
use roxmltree::{Document, Node};

/// Positions are whole pixels, and a check compares two or three of them.
const PIXEL_TOLERANCE: f64 = 2.0;
/// A position in 3-D is rounded along each axis and again after its projection.
const PIXEL_TOLERANCE_3D: f64 = 3.0;

type Pixel = [f64; 2];

/// What an SVG document shows.
struct Picture {
    size: Pixel,
    /// The centres of the data points, in the order of drawing.
    points: Vec<Pixel>,
    /// How many of the points are drawn before the line or plane, and so lie behind it.
    points_behind: usize,
    /// The ends of the line, or the corners of the plane.
    fit: Vec<Pixel>,
    texts: Vec<(String, Pixel)>,
}

impl Picture {
    fn of(plot: &Plot) -> Self {
        let svg = plot.to_svg().unwrap();
        let document = Document::parse(&svg).expect("well-formed XML");
        let root = document.root_element();
        let all = |tag| root.children().filter(move |node| node.has_tag_name(tag));
        let pair = |node: Node, names: [&str; 2]| -> Pixel {
            names.map(|name| node.attribute(name).unwrap().parse().unwrap())
        };

        // The legend is drawn first: its marker is no data point, and its stroke has the fit's colour.
        let circles: Vec<Node> = all("circle").skip(1).collect();
        let colour = all("polyline").next().unwrap().attribute("stroke");
        let plane = all("polygon").find(|node| node.attribute("fill") == colour);
        let line = all("polyline").rfind(|node| node.attribute("stroke") == colour);
        let fit = plane.or(line).unwrap();
        let vertex = |text: &str| -> Pixel {
            let (x, y) = text.split_once(',').unwrap();
            [x, y].map(|number| number.parse().unwrap())
        };
        let vertices = fit.attribute("points").unwrap().split_whitespace();
        let content = |node: Node| node.text().unwrap().trim().to_owned();
        Self {
            size: pair(root, ["width", "height"]),
            points: circles.iter().map(|&c| pair(c, ["cx", "cy"])).collect(),
            points_behind: circles.iter().filter(|&&circle| circle < fit).count(),
            fit: vertices.map(vertex).collect(),
            texts: all("text")
                .map(|t| (content(t), pair(t, ["x", "y"])))
                .collect(),
        }
    }

    fn position_of(&self, text: &str) -> Option<Pixel> {
        let found = self.texts.iter().find(|(content, _)| content == text);
        found.map(|&(_, position)| position)
    }

    #[track_caller]
    fn assert_shows(&self, text: &str) {
        assert!(
            self.position_of(text).is_some(),
            "no {text:?} in {:?}",
            self.texts
        );
    }

    #[track_caller]
    fn assert_on_page(&self) {
        let texts = self.texts.iter().map(|(_, position)| position);
        for &[x, y] in self.points.iter().chain(&self.fit).chain(texts) {
            let inside = (0.0..self.size[0]).contains(&x) && (0.0..self.size[1]).contains(&y);
            assert!(inside, "({x}, {y}) is off the page");
        }
    }
}

fn plot_of_fit(x: &Array2<f64>, y: &Array1<f64>) -> Plot {
    Plot::fit(&LinearRegression::fit(x, y).unwrap(), x, y).unwrap()
}

/// `y = 2x + 10` with residuals that are orthogonal to the design, so that this is also the fit.
fn line_data() -> (Array2<f64>, Array1<f64>) {
    (
        array![[0.0], [1.0], [2.0], [3.0]],
        array![11.0, 11.0, 13.0, 17.0],
    )
}

/// Four corners on the plane `slopes · x + 20`, and at their centre a point above it and one below.
fn plane_data(slopes: [f64; 2]) -> (Array2<f64>, Array1<f64>) {
    let x = array![[0., 0.], [4., 0.], [4., 2.], [0., 2.], [2., 1.], [2., 1.]];
    let y = x.dot(&Array1::from_iter(slopes)) + array![20.0, 20.0, 20.0, 20.0, 25.0, 15.0];
    (x, y)
}

#[test]
fn points_and_line_are_where_the_tick_labels_say() {
    let (x, y) = line_data();
    let picture = Picture::of(&plot_of_fit(&x, &y));
    let tick = |label| picture.position_of(label).unwrap();
    let (left, right) = (tick("0.0")[0], tick("3.0")[0]);
    let (bottom, top) = (tick("10")[1], tick("16")[1]);
    let pixel_y = |y: f64| bottom + (top - bottom) * (y - 10.0) / 6.0;
    assert!(left < right && top < bottom);

    assert_eq!(picture.points.len(), 4);
    for ((point, &x), &y) in picture.points.iter().zip(&x).zip(&y) {
        let pixel_x = left + (right - left) * x / 3.0;
        assert_abs_diff_eq!(point[0], pixel_x, epsilon = PIXEL_TOLERANCE);
        assert_abs_diff_eq!(point[1], pixel_y(y), epsilon = PIXEL_TOLERANCE);
    }
    assert!(picture.fit[0][0] <= left && right <= picture.fit[1][0]);
    for end in &picture.fit {
        let x = 3.0 * (end[0] - left) / (right - left);
        assert_abs_diff_eq!(end[1], pixel_y(2.0 * x + 10.0), epsilon = PIXEL_TOLERANCE);
    }
}

#[test]
fn the_legend_gives_the_rows_the_equation_and_the_score() {
    let (x, y) = line_data();
    let picture = Picture::of(&plot_of_fit(&x, &y));
    picture.assert_shows("data (n = 4)");
    // The residual and total sums of squares are 4 and 24.
    picture.assert_shows("y = 2.00000x + 10.00000, R² = 0.833");
}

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
fn the_plane_passes_through_its_points_and_hides_those_below() {
    for slopes in [[1.0, 3.0], [-1.0, 3.0], [1.0, -3.0], [-1.0, -3.0]] {
        let (x, y) = plane_data(slopes);
        let picture = Picture::of(&plot_of_fit(&x, &y));
        picture.assert_on_page();
        assert_eq!((picture.points.len(), picture.fit.len()), (6, 4));

        // The plane reaches 5% past the data on each side.
        let centre = [0, 1].map(|i| picture.fit.iter().map(|corner| corner[i]).sum::<f64>() / 4.0);
        let near = |a: f64, b: f64| (a - b).abs() <= PIXEL_TOLERANCE_3D;
        for corner in &picture.fit {
            let inset = [0, 1].map(|i| centre[i] + (corner[i] - centre[i]) / 1.1);
            let hit = |point: &Pixel| near(point[0], inset[0]) && near(point[1], inset[1]);
            assert!(
                picture.points.iter().any(hit),
                "{slopes:?}: none at {inset:?}"
            );
        }

        // Pixel rows count downwards.
        let (behind, in_front) = picture.points.split_at(picture.points_behind);
        let (below, above) = (behind.last().unwrap(), in_front.last().unwrap());
        assert!(near(below[0], centre[0]) && below[1] > centre[1]);
        assert!(near(above[0], centre[0]) && above[1] < centre[1]);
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
            .filter_map(|(text, p)| Some(((p[0] - at[0]).hypot(p[1] - at[1]), text.parse().ok()?)))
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
fn any_scale_gives_the_same_points_and_exact_tick_labels() {
    let (x, y) = line_data();
    for (scale, offset, third_point) in [
        (1e-200, 0.0, "2.0e-200"),
        (1e-3, 0.0, "0.0020"),
        (1e-9, 0.0, "2.0e-9"),
        (1e200, 0.0, "2.0e200"),
        (1.0, 1.7e9, "1700000002"),
    ] {
        let picture = Picture::of(&plot_of_fit(&(&x * scale + offset), &y));
        picture.assert_on_page();
        picture.assert_shows(third_point);
        let columns: Vec<f64> = picture.points.iter().map(|point| point[0]).collect();
        let tick = picture.position_of(third_point).unwrap()[0];
        assert_abs_diff_eq!(tick, columns[2], epsilon = PIXEL_TOLERANCE);
        assert!(columns[3] - columns[0] > picture.size[0] / 2.0);
    }
}

#[test]
fn degenerate_ranges_are_drawn_on_the_page() {
    let level = LinearRegression::fit(&array![[0.0], [1.0]], &array![0.0, 0.0]).unwrap();
    let flat = LinearRegression::fit(&Array2::eye(2), &array![0.0, 0.0]).unwrap();
    for values in [
        array![7.0],
        array![0.0, 0.0],
        array![1e16, 1e16 + 2.0],
        array![0.0, 5e-324],
        array![f64::MAX, f64::MAX],
        array![f64::MIN, f64::MAX],
    ] {
        let twice = Array2::from_shape_fn((values.len(), 2), |(row, _)| values[row]);
        for plot in [
            Plot::fit(&level, &values, &values),
            Plot::fit(&flat, &twice, &values),
        ] {
            let picture = Picture::of(&plot.unwrap());
            assert_eq!(picture.points.len(), values.len());
            picture.assert_on_page();
        }
    }
}

#[test]
fn a_tiny_constant_feature_is_not_shown_as_zero() {
    let plot = plot_of_fit(&array![[3e-9], [3e-9]], &array![1.0, 2.0]);
    Picture::of(&plot).assert_shows("3.00e-9");
}

#[test]
fn long_axis_names_shrink_to_stay_on_the_page() {
    /// The mean width of a letter over the font size, in common sans-serif fonts.
    const LETTER_WIDTH: f64 = 0.55;

    let name = "dissolved oxygen in mol per litre";
    let (x, y) = plane_data([1.0, 3.0]);
    let plot = plot_of_fit(&x, &y).labels([name, name, "y"]);
    let (page_width, svg) = (Picture::of(&plot).size[0], plot.to_svg().unwrap());
    let document = Document::parse(&svg).unwrap();
    let is_name = |node: &Node| node.has_tag_name("text") && node.text().unwrap().trim() == name;
    let names: Vec<Node> = document.descendants().filter(is_name).collect();
    assert_eq!(names.len(), 2);
    for node in names {
        let number = |name| node.attribute(name).unwrap().parse::<f64>().unwrap();
        let room = match node.attribute("text-anchor") {
            Some("end") => number("x"),
            _ => page_width - number("x"),
        };
        assert!(number("font-size") * LETTER_WIDTH * name.len() as f64 <= room);
    }
}

#[test]
fn layout_and_float_type_do_not_change_the_picture() {
    let (x, y) = line_data();
    let expected = plot_of_fit(&x, &y).to_svg().unwrap();
    let (x, y) = (x.column(0).mapv(|v| v as f32), y.mapv(|v| v as f32));
    let model = LinearRegression::fit(&x, &y).unwrap();
    assert_eq!(
        Plot::fit(&model, &x, &y).unwrap().to_svg().unwrap(),
        expected
    );

    let (x, y) = plane_data([1.0, 3.0]);
    let model = LinearRegression::fit(&x, &y).unwrap();
    let stored = Array2::from_shape_fn((2, 6), |(column, row)| x[[5 - row, column]]);
    let strided = stored.slice(s![.., ..;-1]).reversed_axes();
    let svg = |x| Plot::fit(&model, x, &y).unwrap().to_svg().unwrap();
    assert_eq!(svg(&strided), svg(&x));
}

#[test]
fn three_features_cannot_be_plotted() {
    let (x, y) = (Array2::eye(3), array![1.0, 2.0, 3.0]);
    let error = Plot::fit(&LinearRegression::fit(&x, &y).unwrap(), &x, &y).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the number of features is 3, but must be 1 or 2 for a plot"
    );
}

#[test]
fn bad_rows_are_refused_as_in_scoring() {
    let (x, y) = line_data();
    let model = LinearRegression::fit(&x, &y).unwrap();
    for (x, y) in [
        (array![[1.0], [2.0]], array![1.0]),
        (array![[1.0, 2.0]], array![1.0]),
        (Array2::zeros((0, 1)), array![]),
        (array![[1.0], [f64::NAN]], array![1.0, 2.0]),
        (array![[1.0], [2.0]], array![1.0, f64::INFINITY]),
    ] {
        let error = Plot::fit(&model, &x, &y).unwrap_err();
        assert_eq!(
            error.to_string(),
            model.score(&x, &y).unwrap_err().to_string()
        );
    }
}

#[test]
fn a_fit_that_overflows_within_the_plot_is_an_error() {
    // The last row's prediction is finite; that at the edge of the plot, just beyond it, is not.
    let edge = 0.49 * f64::MAX;
    for ((x, y), rows) in [
        (line_data(), array![[0.0], [edge]]),
        (plane_data([2.0, 1.0]), array![[0.0, 0.0], [edge, 0.0]]),
    ] {
        let model = LinearRegression::fit(&x, &y).unwrap();
        let error = Plot::fit(&model, &rows, &model.predict(&rows).unwrap()).unwrap_err();
        assert!(
            matches!(
                error,
                Error::Overflow {
                    quantity: Quantity::PlottedFit
                }
            ),
            "{error}"
        );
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
fn save_writes_the_svg_or_names_the_path() {
    let (x, y) = line_data();
    let plot = plot_of_fit(&x, &y);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("saved.svg");
    fs::write(&path, "older contents").unwrap();
    plot.save(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), plot.to_svg().unwrap());

    let under_a_file = path.join("plot.svg");
    let message = plot.save(&under_a_file).unwrap_err().to_string();
    assert!(
        message.contains(under_a_file.to_str().unwrap()),
        "{message}"
    );
}
