//! `ols-sql query`.

use std::io::{Write, stdout};

use datafusion::arrow::util::pretty::pretty_format_batches_with_schema;
use ndarray_ols_datafusion::{embedded, remote};

use crate::Outcome;

#[derive(clap::Args)]
pub struct Options {
    /// Run on the cluster of this scheduler, and not in this process
    #[arg(long, value_name = "HOST:PORT")]
    scheduler: Option<String>,
    /// One statement each; they run in order, in one session
    #[arg(required = true, value_name = "SQL")]
    statements: Vec<String>,
}

pub async fn run(options: Options) -> Outcome {
    let context = match &options.scheduler {
        Some(scheduler) => remote(scheduler).await?,
        None => embedded()?,
    };
    for statement in &options.statements {
        let frame = context.sql(statement).await?;
        let schema = frame.schema().inner().clone();
        // Nothing is printed until all is there, so a failure leaves no part of a table.
        let batches = frame.collect().await?;
        if !schema.fields().is_empty() {
            let schema = batches.first().map_or(schema, |batch| batch.schema());
            writeln!(
                stdout(),
                "{}",
                pretty_format_batches_with_schema(schema, &batches)?
            )?;
        }
    }
    Ok(())
}
