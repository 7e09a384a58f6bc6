//! Cancels the running queries when an executor is lost.
//!
//! Ballista 55 would do the lost work again, but can then count a finished stage twice, or hang.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use ballista_core::JobId;
use ballista_core::error::Result;
use ballista_core::serde::protobuf::ExecutorHeartbeat;
use ballista_core::serde::scheduler::{ExecutorData, ExecutorMetadata};
use ballista_scheduler::cluster::{BoundTask, ClusterState, ClusterStateEventStream, ExecutorSlot};
use ballista_scheduler::config::TaskDistributionPolicy;
use ballista_scheduler::scheduler_server::SchedulerServer;
use ballista_scheduler::state::task_manager::JobInfoCache;
use datafusion_proto::protobuf::{LogicalPlanNode, PhysicalPlanNode};

/// The engine's own state, but for `remove_executor`.
pub struct CancelOnLoss {
    pub state: Arc<dyn ClusterState>,
    /// It is built on this state, so it comes later.
    pub scheduler: OnceLock<SchedulerServer<LogicalPlanNode, PhysicalPlanNode>>,
}

#[async_trait]
impl ClusterState for CancelOnLoss {
    /// The scheduler takes its events in order, and posts the loss only after this returns. A
    /// listener to the cluster's events could come too late.
    async fn remove_executor(&self, executor_id: &str) -> Result<()> {
        // One loss may be reported several times.
        let is_news = self.state.get_executor_metadata(executor_id).await.is_ok();
        self.state.remove_executor(executor_id).await?;
        if let Some(scheduler) = self.scheduler.get().filter(|_| is_news) {
            for job in scheduler.state.task_manager.get_running_job_cache().keys() {
                scheduler.cancel_job(job.clone()).await?;
            }
            log::warn!("Executor {executor_id} is lost: the running queries are cancelled");
        }
        Ok(())
    }

    async fn init(&self) -> Result<()> {
        self.state.init().await
    }

    async fn bind_schedulable_tasks(
        &self,
        distribution: TaskDistributionPolicy,
        jobs: Arc<HashMap<JobId, JobInfoCache>>,
        executors: Option<HashSet<String>>,
    ) -> Result<Vec<BoundTask>> {
        self.state
            .bind_schedulable_tasks(distribution, jobs, executors)
            .await
    }

    async fn unbind_tasks(&self, slots: Vec<ExecutorSlot>) -> Result<()> {
        self.state.unbind_tasks(slots).await
    }

    async fn register_executor(
        &self,
        metadata: ExecutorMetadata,
        data: ExecutorData,
    ) -> Result<()> {
        self.state.register_executor(metadata, data).await
    }

    async fn save_executor_metadata(&self, metadata: ExecutorMetadata) -> Result<()> {
        self.state.save_executor_metadata(metadata).await
    }

    async fn get_executor_metadata(&self, executor_id: &str) -> Result<ExecutorMetadata> {
        self.state.get_executor_metadata(executor_id).await
    }

    async fn registered_executor_metadata(&self) -> Vec<ExecutorMetadata> {
        self.state.registered_executor_metadata().await
    }

    async fn save_executor_heartbeat(&self, heartbeat: ExecutorHeartbeat) -> Result<()> {
        self.state.save_executor_heartbeat(heartbeat).await
    }

    fn executor_heartbeats(&self) -> HashMap<String, ExecutorHeartbeat> {
        self.state.executor_heartbeats()
    }

    fn get_executor_heartbeat(&self, executor_id: &str) -> Option<ExecutorHeartbeat> {
        self.state.get_executor_heartbeat(executor_id)
    }

    async fn cluster_state_events(&self) -> Result<ClusterStateEventStream> {
        self.state.cluster_state_events().await
    }
}
