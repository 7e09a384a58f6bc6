//! The F test of one model against a smaller one.

use std::collections::HashSet;

use super::measures::SAME_SQUARES;
use super::outcome::Test;
use crate::data::float::Float;
use crate::error::{Error, Result};
use crate::linalg::scaling::times_power_of_two;
use crate::model::{
    fit::Fit,
    fitted::LinearRegression,
    settings::{Coding, Params},
};

impl<F: Float> LinearRegression<F> {
    /// The F test of this model against a `reduced` one, fitted to the same rows with some of its
    /// features or without its intercept: R's `anova(reduced, self)`.
    ///
    /// # Errors
    /// [`Error::NotNested`] if the rows, the weights or the target differ; if `reduced` has an
    /// intercept or a named feature that this model lacks; or if it has no fewer parameters or fits
    /// better. Without names, unrelated features cannot always be told from a subset.
    pub fn anova(&self, reduced: &Self) -> Result<Test> {
        self.get_params().check_inference()?;
        reduced.get_params().check_inference()?;
        anova(&self.fit, &reduced.fit)
    }
}

fn anova(full: &Fit, reduced: &Fit) -> Result<Test> {
    let not_nested = |reason| Err(Error::NotNested { reason });
    // From the frame of `fit` to that of `full`, for weighted values of y.
    let rescaled = |fit: &Fit, value: f64| {
        times_power_of_two(value, full.residual_exponent() - fit.residual_exponent())
    };
    let y_norm = |fit: &Fit| {
        let (target, is_comparable) = (
            fit.estimate().target,
            full.frame().is_centred == reduced.frame().is_centred,
        );
        let centred = fit.solution.norms[target];
        let raw = fit.frame().raw_norm(target, centred);
        [raw, if is_comparable { centred } else { raw }].map(|norm| rescaled(fit, norm))
    };
    if full.frame().rows != reduced.frame().rows {
        return not_nested("they were fitted to different numbers of rows");
    }
    if y_norm(full)
        .into_iter()
        .zip(y_norm(reduced))
        .any(|(a, b)| (a - b).abs() > SAME_SQUARES * a)
    {
        return not_nested("they were fitted to different targets or weights");
    }
    let (ours, theirs) = (&full.params, &reduced.params);
    let targets = ours.get_target_name().zip(theirs.get_target_name());
    if targets.is_some_and(|(ours, theirs)| ours != theirs) {
        return not_nested("their targets have different names");
    }
    let has_constant =
        |params: &Params| params.get_fit_intercept() || params.coding == Coding::SpansIntercept;
    if has_constant(theirs) && !has_constant(ours) {
        return not_nested(
            "only the reduced one has an intercept, so fit the full one with it too",
        );
    }
    let y_mean = |fit: &Fit| {
        rescaled(
            fit,
            fit.frame().mean(fit.estimate().target) * fit.frame().weight.sqrt(),
        )
    };
    if theirs.get_fit_intercept()
        && ours.get_fit_intercept()
        && (y_mean(full) - y_mean(reduced)).abs() > SAME_SQUARES * y_norm(full)[0]
    {
        return not_nested("they were fitted to different targets or weights");
    }
    // An indicator that stands in for the intercept has no namesake beside one.
    let are_coded_alike = theirs.coding != Coding::SpansIntercept || !ours.get_fit_intercept();
    if let Some((ours, theirs)) = ours
        .get_feature_names()
        .zip(theirs.get_feature_names())
        .filter(|_| are_coded_alike)
    {
        let ours: HashSet<&String> = ours.iter().collect();
        if !theirs.iter().all(|name| ours.contains(name)) {
            return not_nested(
                "the reduced one names a feature that the full one lacks; to test a restriction such \
                 as equal slopes, use Summary::test",
            );
        }
    }
    if reduced.df_resid() <= full.df_resid() {
        return not_nested("the reduced one must have fewer independent coefficients");
    }
    let df = reduced.df_resid() - full.df_resid();
    if reduced.is_perfect() && full.is_perfect() {
        return Ok(Test::f(f64::NAN, df, full.df_resid()));
    }
    let rss = full.estimate().rss;
    let gain = rescaled(reduced, rescaled(reduced, reduced.estimate().rss)) - rss;
    if gain < -SAME_SQUARES * rss {
        return not_nested("the reduced one fits better");
    }
    Ok(Test::f(
        gain.max(0.0) / df as f64 / full.error_variance(),
        df,
        full.df_resid(),
    ))
}
