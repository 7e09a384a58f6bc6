//! Puts the cause in front of Ballista's errors about the cluster itself.

use std::sync::Arc;

use async_trait::async_trait;
use datafusion::catalog::Session;
use datafusion::common::{DataFusionError, Result};
use datafusion::execution::context::QueryPlanner;
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::{ExecutionPlan, execute_stream};
use futures::TryStreamExt;

use crate::wrapped::wrapped;

const LOST_EXECUTOR: &str = "an executor was lost, so the query has no result: run it again";
/// They reach the client as text, so the text is all there is to tell them by.
const CAUSES: [(&str, &str); 5] = [
    ("failed: Cancelled", LOST_EXECUTOR),
    ("Shuffle fetch partition error", LOST_EXECUTOR),
    ("FetchFailed", LOST_EXECUTOR),
    ("has failed 1 times", LOST_EXECUTOR),
    (
        "tonic::transport::Error",
        "cannot reach the scheduler or an executor",
    ),
];

fn explain(error: DataFusionError) -> DataFusionError {
    let text = error.to_string();
    match CAUSES.iter().find(|(sign, _)| text.contains(sign)) {
        Some((_, cause)) => error.context(*cause),
        None => error,
    }
}

#[derive(Debug)]
pub(crate) struct ExplainFailures(pub Arc<dyn QueryPlanner + Send + Sync>);

#[async_trait]
impl QueryPlanner for ExplainFailures {
    async fn create_physical_plan(
        &self,
        plan: &LogicalPlan,
        session: &dyn Session,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let plan = self.0.create_physical_plan(plan, session).await?;
        wrapped(plan, |plan, context| {
            let (schema, batches) = (
                plan.schema(),
                execute_stream(plan, context).map_err(explain)?,
            );
            Ok(Box::pin(RecordBatchStreamAdapter::new(
                schema,
                batches.map_err(explain),
            )))
        })
    }
}
