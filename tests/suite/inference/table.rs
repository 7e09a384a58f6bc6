//! The printed summary. Its numbers are those of R's `summary(lm(...))` on the same rows.

use ndarray::array;
use ndarray_ols::{Covariance, LinearRegression};

use super::{assert_says, sample};

fn printed(units: [f64; 2]) -> String {
    let x = array![
        [1.0, 3.0],
        [2.0, 1.0],
        [3.0, 4.0],
        [4.0, 1.0],
        [5.0, 5.0],
        [6.0, 9.0],
        [7.0, 2.0]
    ];
    let y = array![12.0, 15.5, 16.0, 21.0, 21.5, 23.0, 29.0];
    let params = LinearRegression::builder().feature_names(["rooms", "âge"]);
    let model = params.fit(&(x * ndarray::arr1(&units)), &y).unwrap();
    model.summary().unwrap().to_string()
}

#[test]
fn ordinary_numbers_line_up_at_the_point() {
    assert_eq!(
        printed([1.0, 1.0]),
        "\
Coefficients:
             Estimate  Std. Error  t value  Pr(>|t|)
rooms          2.7944     0.09736   28.702  8.77e-06 ***
âge           -0.4816     0.07458   -6.457  0.002962 **
(Intercept)   10.2568     0.41892   24.484  1.65e-05 ***
---
*** p < 0.001, ** p < 0.01, * p < 0.05, . p < 0.1

Residual standard error: 0.4759 on 4 degrees of freedom
R-squared: 0.9953, adjusted: 0.9930
F-statistic: 424.0 on 2 and 4 DF, p-value: 2.20e-05
Observations: 7, log-likelihood: -2.78, AIC: 13.55, BIC: 13.34"
    );
}

#[test]
fn tiny_and_huge_numbers_get_exponents() {
    assert_says(
        printed([1e12, 1e-150]),
        "
                Estimate  Std. Error  t value  Pr(>|t|)
rooms          2.794e-12   9.736e-14   28.702  8.77e-06 ***
âge          -4.816e+149  7.458e+148   -6.457  0.002962 **
(Intercept)    1.026e+01   4.189e-01   24.484  1.65e-05 ***
",
    );
}

#[test]
fn a_p_value_that_underflows_is_printed_as_a_bound() {
    assert_says(sample(2000).fit().summary().unwrap(), "p-value: <1e-300");
}

#[test]
fn a_tiny_r_squared_keeps_its_digits() {
    // Sxy = 0.002, Sxx = 2 and Syy = 2/3 + 0.000002.
    let model = LinearRegression::fit(&array![-1.0, 0.0, 1.0], &array![-0.001, 1.0, 0.001]);
    assert_says(model.unwrap().summary().unwrap(), "R-squared: 0.000003000,");
}

#[test]
fn the_covariance_and_an_uncentred_r_squared_are_named() {
    let problem = sample(30).with_intercept(false);
    let summary = problem
        .diagnose(&problem.fit())
        .summary(Covariance::Hc3)
        .unwrap();
    assert_says(&summary, "(standard errors: HC3)");
    assert_says(&summary, "R-squared (uncentred)");
    assert!(!summary.to_string().contains("Intercept"));
}

#[test]
fn the_equation_uses_the_names_too() {
    let x = array![[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]];
    let params = LinearRegression::builder().feature_names(["rooms", "age"]);
    let model = params.fit(&x, &array![1.0, 3.0, 0.5]).unwrap();
    assert_eq!(format!("{model:.1}"), "y = 2.0 rooms - 0.5 age + 1.0");
}
