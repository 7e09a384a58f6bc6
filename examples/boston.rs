//! Boston house prices against rooms per dwelling (Harrison and Rubinfeld, 1978).
//!
//! `cargo run --features io,plot --example boston`

mod support {
    pub mod plots;
}

use std::error::Error;

use ndarray_ols::LinearRegression;
use ndarray_ols::io::Table;
use ndarray_ols::ndarray::Array1;
use ndarray_ols::plot::Plot;

fn main() -> Result<(), Box<dyn Error>> {
    let (rooms, price) = rooms_and_prices()?;
    let model = LinearRegression::fit(&rooms, &price)?;
    println!("{model:.5}");
    let r_squared = model.score(&rooms, &price)?;
    println!("R² = {r_squared:.5} on {} tracts", rooms.len());
    let seven_rooms = model.predict_one([7.0])?;
    println!("predicted at 7 rooms: ${:.0}", 1000.0 * seven_rooms);

    support::plots::save(&plot(&model, &rooms, &price)?, "boston.svg")
}

fn plot(
    model: &LinearRegression<f64>,
    rooms: &Array1<f64>,
    price: &Array1<f64>,
) -> ndarray_ols::Result<Plot> {
    Ok(Plot::fit_with_bands(model, rooms, price, 0.95)?
        .title("Boston house prices")
        .labels(["rooms per dwelling", "median value ($1000)"]))
}

fn rooms_and_prices() -> Result<(Array1<f64>, Array1<f64>), Box<dyn Error>> {
    let text = include_str!("data/boston.txt");
    let table = Table::options().read_from(text.as_bytes())?;
    Ok((table.numbers("RM")?, table.numbers("MEDV")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_the_known_line() {
        let (rooms, price) = rooms_and_prices().unwrap();
        let model = LinearRegression::fit(&rooms, &price).unwrap();
        assert_eq!(rooms.len(), 506);
        assert_eq!(format!("{model:.5}"), "y = 9.10211x - 34.67062");
    }

    #[test]
    fn the_picture_in_the_docs_is_current() {
        let (rooms, price) = rooms_and_prices().unwrap();
        let model = LinearRegression::fit(&rooms, &price).unwrap();
        let svg = plot(&model, &rooms, &price).unwrap().to_svg().unwrap();
        assert!(
            svg.lines().eq(include_str!("../docs/boston.svg").lines()),
            "run this example, and copy target/plots/boston.svg to docs/"
        );
    }
}
