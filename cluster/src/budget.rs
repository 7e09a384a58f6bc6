//! Keeps a query within the session's memory limit.
//!
//! To merge what it has spilled, the engine takes four batches for each file, for as many files as
//! the limit allows. A fit's state is tens of times that of a sum, so with the usual batches nothing
//! would be left for the groups themselves, or for the other partitions.

use std::sync::Arc;

use async_trait::async_trait;
use datafusion::catalog::Session;
use datafusion::common::Result;
use datafusion::execution::context::QueryPlanner;
use datafusion::execution::memory_pool::{FairSpillPool, MemoryLimit};
use datafusion::execution::runtime_env::{RuntimeEnv, RuntimeEnvBuilder};
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::logical_expr::LogicalPlan;
use datafusion::physical_plan::{ExecutionPlan, execute_stream};

use crate::wrapped::wrapped;

/// The spilled files that are merged at once.
pub(crate) const MERGED_FILES: usize = 4;
/// The share of the limit that a partition needs for each row of a batch, at up to about 20 features.
const BYTES_PER_BATCH_ROW: usize = 32 << 10;
/// Shorter batches would be all overhead.
const MIN_BATCH_ROWS: usize = 32;

/// A planner whose plans, under a memory limit, run in short batches and share the memory fairly.
#[derive(Debug)]
pub(crate) struct WithinLimit(pub Arc<dyn QueryPlanner + Send + Sync>);

#[async_trait]
impl QueryPlanner for WithinLimit {
    async fn create_physical_plan(
        &self,
        plan: &LogicalPlan,
        session: &dyn Session,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let plan = self.0.create_physical_plan(plan, session).await?;
        match limit(session.runtime_env()) {
            Some(_) => wrapped(plan, run),
            None => Ok(plan),
        }
    }
}

fn limit(runtime: &RuntimeEnv) -> Option<usize> {
    match runtime.memory_pool.memory_limit() {
        MemoryLimit::Finite(bytes) => Some(bytes),
        _ => None,
    }
}

fn run(
    plan: Arc<dyn ExecutionPlan>,
    context: Arc<TaskContext>,
) -> Result<SendableRecordBatchStream> {
    let (runtime, config) = (context.runtime_env(), context.session_config().clone());
    let bytes = limit(&runtime).unwrap_or(usize::MAX);
    let batch_rows = (bytes / config.target_partitions() / BYTES_PER_BATCH_ROW)
        .max(MIN_BATCH_ROWS)
        .min(config.batch_size());
    let runtime = RuntimeEnvBuilder::from_runtime_env(&runtime)
        .with_memory_pool(Arc::new(FairSpillPool::new(bytes)))
        .build_arc()?;
    let context = TaskContext::default()
        .with_session_config(config.with_batch_size(batch_rows))
        .with_runtime(runtime);
    execute_stream(plan, Arc::new(context))
}
