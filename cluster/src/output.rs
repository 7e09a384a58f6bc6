//! Fits as SQL values.

use std::sync::Arc;

use datafusion::arrow::array::{
    Array, ArrayRef, Float64Builder, Int64Builder, ListBuilder, StructArray,
};
use datafusion::arrow::datatypes::{DataType, Field, Fields};
use datafusion::common::{DataFusionError, Result, exec_err};
use ndarray_ols::{LinearRegression, Summary};

use crate::bytes;

/// The fits in a column from `ols_model` or one of its variants, with `None` for an empty group.
///
/// # Errors
/// If the column holds anything else, or is damaged.
pub fn models(column: &dyn Array) -> Result<Vec<Option<LinearRegression<f64>>>> {
    if column.data_type() != &bytes::DATA_TYPE {
        return exec_err!(
            "models come from ols_model and its variants, but this column is {}",
            column.data_type()
        );
    }
    bytes::load(column)?.collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Output {
    Statistics,
    Model,
}

impl Output {
    pub fn data_type(self) -> DataType {
        match self {
            Self::Statistics => Statistics::default().finish().data_type().clone(),
            Self::Model => bytes::DATA_TYPE,
        }
    }

    pub fn column(
        self,
        fits: impl Iterator<Item = Result<Option<LinearRegression<f64>>>>,
    ) -> Result<ArrayRef> {
        match self {
            Self::Statistics => {
                let mut statistics = Statistics::default();
                for fit in fits {
                    statistics.push(fit?.as_ref())?;
                }
                Ok(Arc::new(statistics.finish()))
            }
            Self::Model => bytes::save(fits),
        }
    }
}

#[derive(Default)]
struct Statistics {
    coef: ListBuilder<Float64Builder>,
    intercept: Float64Builder,
    std_errors: ListBuilder<Float64Builder>,
    intercept_std_error: Float64Builder,
    r_squared: Float64Builder,
    rank: Int64Builder,
    n_rows: Int64Builder,
}

/// SQL's word for undefined is NULL.
fn defined(value: &f64) -> Option<f64> {
    (!value.is_nan()).then_some(*value)
}

impl Statistics {
    /// An empty group is NULL in every field too, since reading a field ignores the struct's NULL.
    fn push(&mut self, fit: Option<&LinearRegression<f64>>) -> Result<()> {
        let summary = fit.map(LinearRegression::summary).transpose();
        let summary = summary.map_err(|error| DataFusionError::External(error.into()))?;
        let summary = summary.as_ref();
        let slopes = fit.map_or(0, LinearRegression::n_features);
        let errors = summary.map(|summary| summary.std_errors());

        // The choice of least norm says nothing of the data, and SQL has no note to say so.
        let identified =
            |summary: &Summary, j: usize| summary.is_identified()[j].then(|| summary.coef()[j]);
        self.coef
            .append_option(summary.map(|summary| (0..slopes).map(|j| identified(summary, j))));
        self.intercept.append_option(summary.and_then(
            |summary| match summary.coef().get(slopes) {
                Some(_) => identified(summary, slopes),
                None => Some(0.0),
            },
        ));
        self.std_errors
            .append_option(errors.map(|errors| errors.into_iter().take(slopes).map(defined)));
        self.intercept_std_error
            .append_option(errors.and_then(|errors| defined(errors.get(slopes)?)));
        self.r_squared
            .append_option(summary.and_then(|summary| defined(&summary.r_squared())));
        self.rank.append_option(fit.map(|fit| fit.rank() as i64));
        self.n_rows
            .append_option(summary.map(|summary| summary.n_obs() as i64));
        Ok(())
    }

    fn finish(mut self) -> StructArray {
        let n_rows = self.n_rows.finish();
        let empty_groups = n_rows.nulls().cloned();
        let columns: [(&str, ArrayRef); _] = [
            ("coef", Arc::new(self.coef.finish())),
            ("intercept", Arc::new(self.intercept.finish())),
            ("std_errors", Arc::new(self.std_errors.finish())),
            (
                "intercept_std_error",
                Arc::new(self.intercept_std_error.finish()),
            ),
            ("r_squared", Arc::new(self.r_squared.finish())),
            ("rank", Arc::new(self.rank.finish())),
            ("n_rows", Arc::new(n_rows)),
        ];
        let fields: Fields = columns
            .iter()
            .map(|(name, column)| Field::new(*name, column.data_type().clone(), true))
            .collect();
        StructArray::new(
            fields,
            columns.map(|(_, column)| column).into(),
            empty_groups,
        )
    }
}
