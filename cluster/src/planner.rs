//! Makes a plan safe to send to a cluster. On its way there it loses a table's glob, a window's
//! `FILTER` and a file's compression.

use std::sync::Arc;

use async_trait::async_trait;
use datafusion::catalog::Session;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::common::{Result, plan_err};
use datafusion::datasource::listing::ListingTable;
use datafusion::datasource::source_as_provider;
use datafusion::execution::context::QueryPlanner;
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::ExecutionPlan;

use crate::globs::expand_globs;
use crate::windows::move_filters;

/// A planner that mends the plan, and leaves the rest to the one inside.
#[derive(Debug)]
pub(crate) struct ForCluster(pub Arc<dyn QueryPlanner + Send + Sync>);

#[async_trait]
impl QueryPlanner for ForCluster {
    async fn create_physical_plan(
        &self,
        plan: &LogicalPlan,
        session: &dyn Session,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        plan.apply_with_subqueries(refuse_compressed)?;
        let plan = move_filters(expand_globs(plan, session).await?)?;
        self.0.create_physical_plan(&plan, session).await
    }
}

fn refuse_compressed(node: &LogicalPlan) -> Result<TreeNodeRecursion> {
    if let LogicalPlan::TableScan(scan) = node
        && let Some(table) = source_as_provider(&scan.source)?.downcast_ref::<ListingTable>()
        && table
            .options()
            .format
            .compression_type()
            .is_some_and(|it| it.is_compressed())
    {
        return plan_err!(
            "a cluster cannot read the compressed text of {}: unpack it, convert it to Parquet, or run the query without a scheduler",
            scan.table_name
        );
    }
    Ok(TreeNodeRecursion::Continue)
}
