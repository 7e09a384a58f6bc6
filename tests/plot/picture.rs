//! Reads back what an SVG document shows.

use ndarray_ols::plot::Plot;
use roxmltree::{Document, Node};

/// Positions are whole pixels, and a check compares two or three of them.
pub const PIXEL_TOLERANCE: f64 = 2.0;
/// A position in 3-D is rounded along each axis and again after its projection.
pub const PIXEL_TOLERANCE_3D: f64 = 3.0;

pub const FIT_COLOUR: &str = "#D55E00";
pub const CONTOUR_COLOUR: &str = "#009E73";
pub const INK: &str = "#323232";
const POINT_COLOUR: &str = "#0072B2";
const HIGHLIGHT_COLOUR: &str = "#F0E442";

pub type Pixel = [f64; 2];

pub struct Picture {
    pub svg: String,
    pub size: Pixel,
    /// The centres of the data points, in the order of drawing.
    pub points: Vec<Pixel>,
    /// How many of the points are drawn before the line or plane, and so lie behind it.
    pub points_behind: usize,
    /// The dots that stand for cells of many points, each with the sum of its colour's channels.
    pub dots: Vec<(Pixel, u32)>,
    pub pins: Vec<Pixel>,
    pub rings: Vec<Pixel>,
    /// The vertices of the line or smoother, or the corners of the plane.
    pub fit: Vec<Pixel>,
    pub texts: Vec<Text>,
}

#[derive(Debug)]
pub struct Text {
    pub content: String,
    pub at: Pixel,
    pub font_size: f64,
    /// The share of the text that comes before `at`.
    anchor: f64,
    is_upright: bool,
}

impl Text {
    /// From where to where the text runs, along its direction, if a character is `ems` wide.
    pub fn span(&self, ems: f64) -> [f64; 2] {
        let length = ems * self.font_size * self.content.chars().count() as f64;
        let start = self.at[usize::from(self.is_upright)] - self.anchor * length;
        [start, start + length]
    }

    fn of(node: Node) -> Self {
        Self {
            content: node.text().unwrap().trim().to_owned(),
            at: pair(node, ["x", "y"]),
            font_size: node.attribute("font-size").unwrap().parse().unwrap(),
            anchor: match node.attribute("text-anchor").unwrap() {
                "start" => 0.0,
                "middle" => 0.5,
                _ => 1.0,
            },
            is_upright: node.has_attribute("transform"),
        }
    }
}

impl Picture {
    pub fn of(plot: &Plot) -> Self {
        let svg = plot.to_svg().unwrap();
        let document = Document::parse(&svg).expect("well-formed XML");
        let root = document.root_element();
        let all = |tag| root.children().filter(move |node| node.has_tag_name(tag));
        // The legend is drawn first, and its marker is no data point.
        let circles = |colour| painted(root, "circle", colour).into_iter().skip(1);
        let centres = |colour| circles(colour).map(|c| pair(c, ["cx", "cy"])).collect();
        let shapes = ["polygon", "polyline"].map(|tag| painted(root, tag, FIT_COLOUR).pop());
        let fit = shapes[0].or(shapes[1]);
        Self {
            size: pair(root, ["width", "height"]),
            points: centres(POINT_COLOUR),
            points_behind: circles(POINT_COLOUR).filter(|&c| Some(c) < fit).count(),
            dots: all("path").flat_map(dots).collect(),
            pins: centres(HIGHLIGHT_COLOUR),
            rings: (painted(root, "circle", INK).into_iter())
                .map(|ring| pair(ring, ["cx", "cy"]))
                .collect(),
            fit: fit.map(vertices).unwrap_or_default(),
            texts: all("text").map(Text::of).collect(),
            svg: svg.clone(),
        }
    }

    /// The vertices of each `polygon` or `polyline` of a colour, those in the legend included.
    pub fn shapes(&self, tag: &str, colour: &str) -> Vec<Vec<Pixel>> {
        let document = Document::parse(&self.svg).unwrap();
        let nodes = painted(document.root_element(), tag, colour);
        nodes.into_iter().map(vertices).collect()
    }

    /// The tick labels of the horizontal (0) or vertical (1) axis of a flat plot, with their values.
    pub fn ticks(&self, axis: usize) -> Vec<(&Text, f64)> {
        let mut ticks: Vec<(&Text, f64)> = (self.texts.iter())
            .filter(|text| text.anchor == [0.5, 1.0][axis])
            .filter_map(|text| Some((text, text.content.parse().ok()?)))
            .collect();
        // Row labels are numbers too, but come later and are out of line.
        let line = ticks[0].0.at[1 - axis];
        ticks.retain(|(text, _)| text.at[1 - axis] == line);
        ticks
    }

    /// Where the tick labels say that `values` are.
    pub fn pixel(&self, values: [f64; 2]) -> Pixel {
        [0, 1].map(|axis| {
            let ticks = self.ticks(axis);
            let ((first, low), (last, high)) = (ticks[0], ticks[ticks.len() - 1]);
            let share = (values[axis] - low) / (high - low);
            first.at[axis] + share * (last.at[axis] - first.at[axis])
        })
    }

    pub fn position_of(&self, content: &str) -> Option<Pixel> {
        let found = self.texts.iter().find(|text| text.content == content);
        found.map(|text| text.at)
    }

    #[track_caller]
    pub fn assert_shows(&self, text: &str) {
        assert!(
            self.position_of(text).is_some(),
            "no {text:?} in {:?}",
            self.texts
        );
    }

    #[track_caller]
    pub fn assert_on_page(&self) {
        let texts = self.texts.iter().map(|text| &text.at);
        for &[x, y] in self.points.iter().chain(&self.fit).chain(texts) {
            let inside = (0.0..self.size[0]).contains(&x) && (0.0..self.size[1]).contains(&y);
            assert!(inside, "({x}, {y}) is off the page");
        }
    }

    /// The points are exactly these, in this order.
    #[track_caller]
    pub fn assert_points(&self, x: &[f64], y: &[f64]) {
        assert_eq!((x.len(), y.len()), (self.points.len(), self.points.len()));
        for ((&x, &y), &point) in x.iter().zip(y).zip(&self.points) {
            let want = self.pixel([x, y]);
            assert!(
                is_near(point, want),
                "({x}, {y}) is at {point:?}, not {want:?}"
            );
        }
    }

    /// Whether a line through `vertices` passes the place of `values`.
    pub fn passes(&self, vertices: &[Pixel], values: [f64; 2]) -> bool {
        let [x, y] = self.pixel(values);
        vertices.windows(2).any(|piece| {
            let ([x0, y0], [x1, y1]) = (piece[0], piece[1]);
            let (dx, dy) = (x1 - x0, y1 - y0);
            let along = (((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)).clamp(0.0, 1.0);
            is_near([x0 + along * dx, y0 + along * dy], [x, y])
        })
    }

    #[track_caller]
    pub fn assert_passes(&self, vertices: &[Pixel], x: &[f64], y: &[f64]) {
        assert_eq!(x.len(), y.len());
        for (&x, &y) in x.iter().zip(y) {
            assert!(
                self.passes(vertices, [x, y]),
                "({x}, {y}) is not on {vertices:?}"
            );
        }
    }
}

pub fn is_near(a: Pixel, b: Pixel) -> bool {
    distance(a, b) <= PIXEL_TOLERANCE
}

pub fn distance(a: Pixel, b: Pixel) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn painted<'a, 'svg>(root: Node<'a, 'svg>, tag: &str, colour: &str) -> Vec<Node<'a, 'svg>> {
    let has_colour = |node: &Node| {
        ["fill", "stroke"]
            .map(|name| node.attribute(name))
            .contains(&Some(colour))
    };
    let nodes = root.children().filter(|node| node.has_tag_name(tag));
    nodes.filter(has_colour).collect()
}

fn pair(node: Node, names: [&str; 2]) -> Pixel {
    names.map(|name| node.attribute(name).unwrap().parse().unwrap())
}

fn vertex(text: &str) -> Pixel {
    let (x, y) = text.split_once(',').unwrap();
    [x, y].map(|number| number.parse().unwrap())
}

fn vertices(node: Node) -> Vec<Pixel> {
    let vertices = node.attribute("points").unwrap().split_whitespace();
    vertices.map(vertex).collect()
}

fn dots(path: Node) -> Vec<(Pixel, u32)> {
    assert_eq!(path.attribute("stroke-linecap"), Some("round"));
    let colour = u32::from_str_radix(&path.attribute("stroke").unwrap()[1..], 16).unwrap();
    let lightness = colour.to_be_bytes().into_iter().map(u32::from).sum();
    let moves = path.attribute("d").unwrap().split_terminator("h0");
    moves
        .map(|step| (vertex(step.strip_prefix('M').unwrap()), lightness))
        .collect()
}
