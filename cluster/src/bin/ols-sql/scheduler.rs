//! `ols-sql scheduler`.

use std::net::SocketAddr;
use std::sync::Arc;

use ballista_scheduler::cluster::BallistaCluster;
use ballista_scheduler::config::SchedulerConfig;
use ballista_scheduler::scheduler_process::start_server;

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
    /// The silence after which an executor counts as dead, and its work is done again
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
        no_executors_grace_period_seconds: options.executor_timeout,
        expire_dead_executor_interval_seconds: HEARTBEAT_SECONDS,
        override_session_builder: Some(Arc::new(state)),
        ..SchedulerConfig::default()
    };
    let cluster = BallistaCluster::new_from_config(&config).await?;
    let address = SocketAddr::from((options.listener.bind, options.port));
    Ok(start_server(cluster, address, Arc::new(config)).await?)
}
