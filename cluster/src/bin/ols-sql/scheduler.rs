//! `ols-sql scheduler`.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use ballista_scheduler::cluster::BallistaCluster;
use ballista_scheduler::config::SchedulerConfig;
use ballista_scheduler::scheduler_process::{create_scheduler, start_grpc_service};

use crate::losses::CancelOnLoss;
use crate::server::{HEARTBEAT_SECONDS, Listener, state};
use crate::{Outcome, logger};

/// One late heartbeat must not pass for a death.
const MIN_TIMEOUT_SECONDS: u64 = 2 * HEARTBEAT_SECONDS + 1;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    listener: Listener,
    /// The port to listen on
    #[arg(long, default_value_t = 50050)]
    port: u16,
    /// The silence after which an executor counts as lost, and the running queries fail
    #[arg(long, default_value_t = 30, value_name = "SECONDS")]
    #[arg(value_parser = clap::value_parser!(u64).range(MIN_TIMEOUT_SECONDS..))]
    executor_timeout: u64,
}

pub async fn run(options: Options) -> Outcome {
    logger::start();
    let config = SchedulerConfig {
        bind_host: options.listener.bind.to_string(),
        bind_port: options.port,
        external_host: options.listener.advertised_host()?,
        executor_timeout_seconds: options.executor_timeout,
        // A stage whose input is lost fails the query, for the reason given in `losses`.
        stage_max_failures: 1,
        expire_dead_executor_interval_seconds: HEARTBEAT_SECONDS,
        override_session_builder: Some(Arc::new(state)),
        ..SchedulerConfig::default()
    };
    config.validate()?;
    let cluster = BallistaCluster::new_from_config(&config).await?;
    let state = Arc::new(CancelOnLoss {
        state: cluster.cluster_state(),
        scheduler: OnceLock::new(),
    });
    let cluster = BallistaCluster::new(state.clone(), cluster.job_state());
    let scheduler = create_scheduler(cluster, Arc::new(config)).await?;
    state.scheduler.get_or_init(|| scheduler.clone());
    let address = SocketAddr::from((options.listener.bind, options.port));
    log::info!("The scheduler listens on {address}");
    Ok(start_grpc_service(address, scheduler).await?)
}
