//! A summary, printed.

use std::fmt;

use super::digits::{DIGITS, PValue, Significant, format_column, scientific};
use super::summary::Summary;
use crate::error::{listing, printable};

/// From this on, t values get an exponent.
const LARGE_T: f64 = 1e6;
/// R's marks of significance, each with the p-value that it must be under.
const STARS: [(f64, &str); 4] = [(0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, ".")];

const INTERCEPT: &str = "(Intercept)";

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let features = (0..self.fit.frame().features).map(|j| printable(&self.fit.feature_name(j)));
        let names: Vec<String> = features
            .chain(self.fit.frame().is_centred.then(|| INTERCEPT.into()))
            .collect();
        if let Some(target) = self.fit.params.get_target_name() {
            writeln!(f, "Target: {}", printable(target))?;
        }
        self.write_coefficients(f, &names)?;

        writeln!(
            f,
            "\nResidual standard error: {} on {} degrees of freedom",
            Significant(self.residual_std_error()),
            self.df_resid()
        )?;
        let kind = if self.fit.frame().is_centred {
            "R-squared"
        } else {
            "R-squared (uncentred)"
        };
        writeln!(
            f,
            "{kind}: {}, adjusted: {}",
            Significant(self.r_squared()),
            Significant(self.adj_r_squared())
        )?;
        writeln!(f, "{}", self.f_test())?;
        write!(
            f,
            "Observations: {}, log-likelihood: {:.2}, AIC: {:.2}, BIC: {:.2}",
            self.n_obs(),
            self.log_likelihood(),
            self.aic(),
            self.bic()
        )?;
        self.notes(&names)
            .iter()
            .try_for_each(|note| write!(f, "\nNote: {note}."))
    }
}

impl Summary {
    fn write_coefficients(&self, f: &mut fmt::Formatter<'_>, names: &[String]) -> fmt::Result {
        match &self.sandwich {
            Some(sandwich) => writeln!(f, "Coefficients (standard errors: {}):", sandwich.name),
            None => writeln!(f, "Coefficients:"),
        }?;
        let t_value = |&t: &f64| {
            if t.abs() < LARGE_T {
                format!("{t:.3}")
            } else {
                scientific(t, DIGITS)
            }
        };
        let columns = [
            ("Estimate", format_column(self.coef())),
            ("Std. Error", format_column(self.std_errors())),
            ("t value", self.t_values().iter().map(t_value).collect()),
            (
                "Pr(>|t|)",
                self.p_values()
                    .iter()
                    .map(|&p| PValue(p).to_string())
                    .collect(),
            ),
        ];
        let widest = |cells: &[String]| {
            cells
                .iter()
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or(0)
        };
        let name_width = widest(names);
        let widths = columns
            .each_ref()
            .map(|(heading, cells)| 2 + widest(cells).max(heading.len()));

        write!(f, "{:name_width$}", "")?;
        columns
            .iter()
            .zip(widths)
            .try_for_each(|((heading, _), width)| write!(f, "{heading:>width$}"))?;
        for (row, name) in names.iter().enumerate() {
            write!(f, "\n{name:name_width$}")?;
            columns
                .iter()
                .zip(widths)
                .try_for_each(|((_, cells), width)| write!(f, "{:>width$}", cells[row]))?;
            if let Some((_, stars)) = STARS
                .iter()
                .find(|(limit, _)| self.p_values()[row] < *limit)
            {
                write!(f, " {stars}")?;
            }
        }
        let legend = STARS.map(|(limit, stars)| format!("{stars} p < {limit}"));
        writeln!(f, "\n---\n{}", legend.join(", "))
    }

    /// Why anything in the table is undefined or not what it seems.
    fn notes(&self, names: &[String]) -> Vec<String> {
        let mut notes = Vec::new();
        let (rank, features) = (self.df_model(), self.fit.frame().features);
        if self.n_dropped() > 0 {
            let rows = if self.n_dropped() == 1 {
                "row was"
            } else {
                "rows were"
            };
            notes.push(format!(
                "{} {rows} dropped for a missing value",
                self.n_dropped()
            ));
        }
        if let Some(list) = list(names, |j| !self.is_identified[j]) {
            notes.push(format!(
                "the columns are dependent (rank {rank} of {features}), so these are not identified and show the least-norm choice: {list}"
            ));
        }
        if let Some(list) = listing(
            self.fit
                .nearly_dependent()
                .into_iter()
                .map(|j| &names[j][..]),
        ) {
            notes.push(format!(
                "these columns are nearly dependent, so their slopes can be huge and mean little one by one: {list}"
            ));
        }
        if self.df_test() != self.df_resid() && self.df_test() > 0 {
            notes.push(format!(
                "the tests have {} degrees of freedom, one fewer than the clusters",
                self.df_test()
            ));
        }
        let has_blind_rows = self.sandwich.as_ref().is_some_and(|it| it.blind.cols() > 0);
        if self.df_resid() == 0 {
            notes.push(
                "there are no residual degrees of freedom, so errors and tests are undefined"
                    .into(),
            );
        } else if let Some(Err(reason)) = self.sandwich.as_ref().map(|sandwich| &sandwich.meat) {
            notes.push(format!("{reason}, so these standard errors are undefined"));
        } else if self.r_squared().is_nan() {
            notes.push("the target is constant, so R-squared and tests are undefined".into());
        } else if self.fit.is_perfect() {
            notes.push(
                "the fit is perfect to within rounding, so errors and tests mean little".into(),
            );
        } else if let Some(list) = list(names, |j| {
            self.is_identified[j] && self.std_errors()[j].is_nan()
        }) {
            let cause = if has_blind_rows {
                "a row has leverage 1"
            } else {
                "the scores cancel"
            };
            notes.push(format!(
                "{cause}, so this covariance gives no variance to: {list}"
            ));
        } else if rank == 0 {
            notes.push("no feature varies, so the F test is undefined".into());
        } else if self.f_test().statistic.is_nan() {
            notes.push("the covariance of the slopes is singular, as with too few clusters, so the F test is undefined".into());
        }
        notes
    }
}

/// The chosen names, if there are any.
fn list(names: &[String], is_chosen: impl Fn(usize) -> bool) -> Option<String> {
    listing(
        (0..names.len())
            .filter(|&j| is_chosen(j))
            .map(|j| &names[j][..]),
    )
}
