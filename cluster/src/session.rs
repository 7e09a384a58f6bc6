//! Sessions that know the functions, and take a quoted path for a table.

use std::sync::Arc;

use ballista::prelude::{SessionConfigExt, SessionContextExt};
use datafusion::common::Result;
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::{SessionConfig, SessionContext};

use crate::budget::{MERGED_FILES, WithinLimit};
use crate::failures::ExplainFailures;
use crate::planner::ForCluster;
use crate::register;

/// A session that runs its queries in this process, on every core.
///
/// # Errors
/// Those of [`register`].
pub fn embedded() -> Result<SessionContext> {
    let mut context = SessionContext::new();
    register(&mut context)?;
    context
        .runtime_env()
        .disk_manager
        .set_max_spill_merge_fan_in(MERGED_FILES);
    let planner = WithinLimit(Arc::clone(context.state().query_planner()));
    let state = context
        .into_state_builder()
        .with_query_planner(Arc::new(planner));
    Ok(SessionContext::from(state.build()).enable_url_table())
}

/// A session that sends its queries to the scheduler at `host:port`, from `ols-sql scheduler`.
///
/// # Errors
/// If the address is malformed. The first query is the first to connect.
pub async fn remote(scheduler: &str) -> Result<SessionContext> {
    // The adaptive planner of Ballista 55 repeats the rows of a `UNION ALL`, and fails on partition columns.
    let config = SessionConfig::new_with_ballista().with_ballista_adaptive_query_planner(false);
    let state = SessionStateBuilder::new_with_default_features()
        .with_config(config)
        .build();
    let url = format!("df://{scheduler}");
    let mut context = SessionContext::remote_with_state(&url, state).await?;
    register(&mut context)?;
    let planner = ForCluster(Arc::clone(context.state().query_planner()));
    let state = context
        .into_state_builder()
        .with_query_planner(Arc::new(ExplainFailures(Arc::new(planner))));
    Ok(SessionContext::from(state.build()).enable_url_table())
}
