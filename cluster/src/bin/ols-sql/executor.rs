//! `ols-sql executor`.

use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::sync::Arc;

use ballista_core::utils::default_config_producer;
use ballista_executor::executor_process::{ExecutorProcessConfig, start_executor_process};

use crate::server::{HEARTBEAT_SECONDS, Listener, state};
use crate::{Outcome, logger};

#[derive(clap::Args)]
pub struct Options {
    /// The scheduler to join, which must be running
    #[arg(long, default_value = "127.0.0.1:50050", value_name = "HOST:PORT", value_parser = host_and_port)]
    scheduler: (String, u16),
    #[command(flatten)]
    listener: Listener,
    /// The port that serves results to clients and to other executors
    #[arg(long, default_value_t = 50051)]
    port: u16,
    /// The port that takes tasks from the scheduler
    #[arg(long, default_value_t = 50052, value_name = "PORT")]
    task_port: u16,
    /// How many partitions to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    cores: Option<NonZeroUsize>,
    /// The folder for partial results [default: a new temporary one]
    #[arg(long, value_name = "FOLDER")]
    work_dir: Option<String>,
}

fn host_and_port(address: &str) -> Result<(String, u16), &'static str> {
    address
        .rsplit_once(':')
        .and_then(|(host, port)| Some((host.to_owned(), port.parse().ok()?)))
        .ok_or("expected HOST:PORT")
}

pub async fn run(options: Options) -> Outcome {
    logger::start();
    // Ballista would stop without an error if this port were taken.
    TcpListener::bind((options.listener.bind, options.port))
        .map_err(|error| format!("cannot listen on port {}: {error}", options.port))?;
    let (scheduler_host, scheduler_port) = options.scheduler;
    log::info!("Joining the scheduler at {scheduler_host}:{scheduler_port}");
    let functions = (&state(default_config_producer())?).into();
    let defaults = ExecutorProcessConfig::default();
    let config = ExecutorProcessConfig {
        scheduler_host,
        scheduler_port,
        bind_host: options.listener.bind.to_string(),
        external_host: Some(options.listener.advertised_host()?),
        port: options.port,
        grpc_port: options.task_port,
        vcores: options.cores.map_or(defaults.vcores, NonZeroUsize::get),
        work_dir: options.work_dir,
        executor_heartbeat_interval_seconds: HEARTBEAT_SECONDS,
        override_function_registry: Some(Arc::new(functions)),
        ..defaults
    };
    Ok(start_executor_process(Arc::new(config)).await?)
}
