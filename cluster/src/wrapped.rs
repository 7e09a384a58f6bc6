//! A finished plan, run in a way of our own.

use std::sync::Arc;

use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::Result;
use datafusion::execution::{SendableRecordBatchStream, TaskContext};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::stream::RecordBatchStreamAdapter;
use datafusion::physical_plan::streaming::{PartitionStream, StreamingTableExec};
use futures::{TryStreamExt, stream};

type Run = fn(Arc<dyn ExecutionPlan>, Arc<TaskContext>) -> Result<SendableRecordBatchStream>;

/// A plan whose rows are those that `run` gets from `plan`.
pub(crate) fn wrapped(plan: Arc<dyn ExecutionPlan>, run: Run) -> Result<Arc<dyn ExecutionPlan>> {
    let schema = plan.schema();
    let results = Arc::new(Results {
        plan,
        schema: Arc::clone(&schema),
        run,
    });
    Ok(Arc::new(StreamingTableExec::try_new(
        schema,
        vec![results],
        None,
        [],
        false,
        None,
    )?))
}

#[derive(Debug)]
struct Results {
    plan: Arc<dyn ExecutionPlan>,
    schema: SchemaRef,
    run: Run,
}

impl PartitionStream for Results {
    fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    fn execute(&self, context: Arc<TaskContext>) -> SendableRecordBatchStream {
        let batches = stream::iter([(self.run)(Arc::clone(&self.plan), context)]).try_flatten();
        Box::pin(RecordBatchStreamAdapter::new(
            Arc::clone(&self.schema),
            batches,
        ))
    }
}
