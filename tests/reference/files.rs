//! Real files, read with no option set.

use ndarray_ols::Covariance;
use ndarray_ols::io::{Selection, Table};
use serde_json::Value;

use crate::common::check::{assert_close, assert_each_close};

/// That of the comparison with R.
const TOLERANCE: f64 = 1e-8;

/// Each file's rows, columns and text columns.
const SHAPES: [(&str, [usize; 3]); 14] = [
    ("BostonHousing.csv", [506, 14, 0]),
    ("airfoil_self_noise.dat", [1503, 6, 0]),
    ("anscombe.csv", [44, 3, 1]),
    ("auto-mpg.data", [398, 9, 1]),
    ("cal_housing.data", [20640, 9, 0]),
    ("diabetes.tab.txt", [442, 11, 0]),
    ("diamonds.csv", [53940, 10, 3]),
    ("grunfeld.csv", [220, 5, 1]),
    ("housing.data", [506, 14, 0]),
    ("longley.csv", [16, 8, 0]),
    ("macrodata.csv", [203, 14, 0]),
    ("mtcars.csv", [32, 12, 1]),
    ("stackloss.csv", [21, 4, 0]),
    ("winequality-red.csv", [1599, 12, 0]),
];

/// The estimates and standard errors of `ols("price ~ carat + cut + color + clarity")` in
/// statsmodels 0.15.0.
const DIAMONDS: [(&str, f64, f64); 19] = [
    ("carat", 8886.128882503395, 12.033697623384713),
    ("cutGood", 655.7674482639553, 33.63403167734483),
    ("cutIdeal", 998.2544383259174, 30.656163330719284),
    ("cutPremium", 869.3959030779027, 30.931049659118017),
    ("cutVery Good", 848.7168776837066, 31.27705033639286),
    ("colorE", -211.6824813694368, 18.315878320104087),
    ("colorF", -303.3100325816885, 18.509481441309557),
    ("colorG", -506.19953604059936, 18.121973060303258),
    ("colorH", -978.6976648420399, 19.271920274398195),
    ("colorI", -1440.3019019073888, 21.646259932420985),
    ("colorJ", -2325.2223602460895, 26.722570348783034),
    ("clarityIF", 5419.646844614793, 52.13616505538555),
    ("claritySI1", 3573.6879873536727, 44.597664458157325),
    ("claritySI2", 2625.9499865650664, 44.78838365968441),
    ("clarityVS1", 4534.8789695776295, 45.53519286079264),
    ("clarityVS2", 4217.829101987585, 44.841404604503005),
    ("clarityVVS1", 5072.027644986074, 48.21085764203102),
    ("clarityVVS2", 4967.1994100070415, 46.890636995298316),
    ("intercept", -7362.802156302487, 51.68387187689676),
];

fn real(name: &str) -> Table {
    Table::read(crate::path("data/real").join(name)).unwrap_or_else(|it| panic!("{name}: {it}"))
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn every_real_file_loads() {
    assert_eq!(
        crate::path("data/real").read_dir().unwrap().count(),
        SHAPES.len()
    );
    for (name, shape) in SHAPES {
        let table = real(name);
        let width = table.names().len();
        let text = (0..width)
            .filter(|&j| !table.is_numeric(j).unwrap())
            .count();
        assert_eq!([table.n_rows(), width, text], shape, "{name}");
        let target = (0..width).find(|&j| table.is_numeric(j).unwrap());
        let data = table
            .select(&Selection::target(target.unwrap()).drop_missing(true))
            .unwrap();
        let dropped = if name == "auto-mpg.data" { 6 } else { 0 };
        assert_eq!(
            (data.x.ncols(), data.n_dropped),
            (width - text - 1, dropped),
            "{name}"
        );
    }
    let [quoted, spaced] = ["BostonHousing.csv", "housing.data"]
        .map(|name| real(name).select(&Selection::target(13)).unwrap());
    assert_eq!((quoted.x, quoted.y), (spaced.x, spaced.y));
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn diamond_prices_agree_with_statsmodels() {
    let selection = Selection::target("price")
        .features(["carat"])
        .categorical(["cut", "color", "clarity"]);
    let data = real("diamonds.csv").select(&selection).unwrap();
    assert_eq!(data.encoding.feature_names(), DIAMONDS.map(|it| it.0)[..18]);
    let path = crate::path("data/real/diamonds.csv");
    let streamed = Table::options().accumulate(path, &selection, &Default::default());
    for model in [data.fit(), streamed.unwrap().accumulator.fit()] {
        let summary = model.unwrap().summary().unwrap();
        for (j, (_, estimate, std_error)) in DIAMONDS.into_iter().enumerate() {
            assert_close(summary.coef()[j], estimate, TOLERANCE);
            assert_close(summary.std_errors()[j], std_error, TOLERANCE);
        }
    }
}

#[test]
#[ignore = "needs OLS_REFERENCE_DIR"]
fn a_text_column_gives_the_clustered_errors_of_r() {
    let reference: Value = serde_json::from_str(&crate::read("data/reference/r.json")).unwrap();
    let mut cases = reference["models"].as_array().unwrap().iter();
    let case = cases
        .find(|case| case["name"] == "grunfeld_cluster")
        .unwrap();
    let table = real("grunfeld.csv");
    let data = table
        .select(&Selection::target("invest").features(["value", "capital"]))
        .unwrap();
    let model = data.fit().unwrap();
    let firms = Covariance::clustered(table.text("firm").unwrap());
    let summary = model
        .diagnostics(&data.x, &data.y)
        .unwrap()
        .summary(firms)
        .unwrap();
    let expected = crate::vector(&case["values"]["robust_std_errors"]["cluster_hc1"]);
    assert_each_close(&summary.std_errors(), &expected, TOLERANCE);
}
