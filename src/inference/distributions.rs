//! Tail probabilities and quantiles. No other file names cdflib.
//!
//! Each is NaN for a NaN statistic or no degrees of freedom.

use cdflib::{ChiSquared, Continuous, ContinuousCdf, FisherSnedecor, StudentsT};

use crate::error::{Error, Result};

/// `P(|T| > |t|)`.
pub(super) fn t_two_sided(t: f64, df: usize) -> f64 {
    StudentsT::try_new(df as f64).map_or(f64::NAN, |distribution| 2.0 * distribution.ccdf(t.abs()))
}

/// The `t` with `P(|T| < t) = level`.
pub(super) fn t_critical(level: f64, df: usize) -> Result<f64> {
    if !(level > 0.0 && level < 1.0) {
        return Err(Error::invalid(
            "level",
            level,
            "between 0 and 1, such as 0.95",
        ));
    }
    let tail = (1.0 - level) / 2.0;
    let critical = StudentsT::try_new(df as f64).and_then(|distribution| {
        // The search stops at 8 digits; a Newton step gives the rest.
        let t = distribution.inverse_ccdf(tail)?;
        Ok(t + (distribution.ccdf(t) - tail) / distribution.pdf(t))
    });
    Ok(critical.unwrap_or(f64::NAN))
}

/// The `z` with `P(Z < z) = probability`.
#[cfg(feature = "plot")]
pub(crate) fn normal_quantile(probability: f64) -> f64 {
    cdflib::Normal::standard()
        .inverse_cdf(probability)
        .unwrap_or(f64::NAN)
}

pub(super) fn f_tail(statistic: f64, df: usize, df_resid: usize) -> f64 {
    FisherSnedecor::try_new(df as f64, df_resid as f64)
        .map_or(f64::NAN, |distribution| distribution.ccdf(statistic))
}

pub(super) fn chi_squared_tail(statistic: f64, df: usize) -> f64 {
    ChiSquared::try_new(df as f64).map_or(f64::NAN, |distribution| distribution.ccdf(statistic))
}

/// The expected values are mpmath's at 40 digits: incomplete beta and gamma functions, and
/// quadrature of the density from 1e7 degrees of freedom on.
#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    const BILLION: usize = 1_000_000_000;

    #[track_caller]
    fn assert_close(got: f64, want: f64) {
        assert_relative_eq!(got, want, epsilon = 0.0, max_relative = 1e-12);
    }

    #[test]
    fn t_tails() {
        for (t, df, want) in [
            (1e-4, 1, 0.9999363380229754),
            (1e100, 1, 6.366197723675814e-101),
            (2.5, 5, 0.05449009934237624),
            (1e30, 5, 1.898033449112472e-149),
            (10.0, 500, 1.3860493598239916e-21),
            (-40.0, 500, 6.29064291825824e-158),
            (1e-4, BILLION, 0.9999202115440726),
            (1.96, BILLION, 0.0499957905737296),
            (10.0, BILLION, 1.5239744906091078e-23),
            (37.0, BILLION, 1.145651685755514e-299),
        ] {
            assert_close(t_two_sided(t, df), want);
        }
    }

    #[test]
    fn t_quantiles() {
        let extreme = 1.0 - 4.0 * f64::EPSILON;
        for (level, df, want) in [
            (0.95, 1, 12.706204736174694),
            (extreme, 1, 716770142402832.4),
            (extreme, 2, 33554431.999999978),
            (0.01, 5, 0.013171984672646882),
            (0.95, 5, 2.5705818356363146),
            (extreme, 30, 15.387631823947643),
            (0.99, 500, 2.5856978351419415),
            (0.95, 10_000_000, 1.959964221767205),
            (0.5, BILLION, 0.6744897504414167),
            (0.95, BILLION, 1.959963986912325),
            (extreme, BILLION, 8.041400091104393),
        ] {
            assert_close(t_critical(level, df).unwrap(), want);
        }
    }

    #[test]
    #[cfg(feature = "plot")]
    fn normal_quantiles() {
        for (probability, want) in [
            (5e-10, -6.1094102048693975),
            (0.025, -1.9599639845400543),
            (0.75, 0.6744897501960817),
            (0.9999995, 4.891638475714779),
        ] {
            assert_close(normal_quantile(probability), want);
        }
    }

    #[test]
    fn f_tails() {
        for (f, df, df_resid, want) in [
            (0.01, 3, 5, 0.998444486547434),
            (1e14, 3, 5, 7.305534151839649e-35),
            (100.0, 13, 492, 7.269292145661172e-129),
            (1.2, 2000, 500, 0.005927813733649883),
            (1.1, 50, BILLION, 0.29101030684809176),
            (25.0, 50, BILLION, 7.789278344844786e-229),
            (300.0, 3, BILLION, 8.853478907378378e-195),
        ] {
            assert_close(f_tail(f, df, df_resid), want);
        }
    }

    #[test]
    fn chi_squared_tails() {
        for (statistic, df, want) in [
            (0.001, 1, 0.9747728793699604),
            (5.0, 2, 0.0820849986238988),
            (1200.0, 2, 2.6503965530043108e-261),
            (900.0, 50, 2.989672179505925e-156),
            (1000.0, 1000, 0.49405285382923964),
        ] {
            assert_close(chi_squared_tail(statistic, df), want);
        }
    }

    #[test]
    fn ends_of_the_range_and_undefined_input() {
        let tails: [fn(f64, usize) -> f64; 4] = [
            t_two_sided,
            chi_squared_tail,
            |f, df| f_tail(f, df, 5),
            |f, df| f_tail(f, 5, df),
        ];
        for tail in tails {
            assert_eq!(
                [0.0, f64::MAX, f64::INFINITY].map(|statistic| tail(statistic, 7)),
                [1.0, 0.0, 0.0]
            );
            assert!(tail(f64::NAN, 7).is_nan() && tail(1.0, 0).is_nan());
        }
        assert!(t_critical(0.95, 0).unwrap().is_nan());
    }
}
