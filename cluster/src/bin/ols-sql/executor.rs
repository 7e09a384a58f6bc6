//! `ols-sql executor`.

use std::net::TcpListener;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use ballista_core::utils::default_config_producer;
use ballista_executor::executor_process::{ExecutorProcessConfig, start_executor_process};

use tempfile::TempDir;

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
    /// Where to make the private folder for partial results [default: the temporary folder]
    #[arg(long, value_name = "FOLDER")]
    work_dir: Option<PathBuf>,
}

fn host_and_port(address: &str) -> Result<(String, u16), &'static str> {
    address
        .rsplit_once(':')
        .and_then(|(host, port)| Some((host.to_owned(), port.parse().ok()?)))
        .ok_or("expected HOST:PORT")
}

/// A folder that only this user can open, and that goes when it is dropped. Partial results can hold rows.
fn private_folder(parent: &Path) -> io::Result<TempDir> {
    fs::create_dir_all(parent)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("ols-sql-").tempdir_in(parent)
}

pub async fn run(options: Options) -> Outcome {
    logger::start();
    // Ballista would stop without an error if this port were taken.
    TcpListener::bind((options.listener.bind, options.port))
        .map_err(|error| format!("cannot listen on port {}: {error}", options.port))?;
    let (scheduler_host, scheduler_port) = options.scheduler;
    log::info!("Joining the scheduler at {scheduler_host}:{scheduler_port}");
    let functions = (&state(default_config_producer())?).into();
    let parent = options.work_dir.unwrap_or_else(env::temp_dir);
    let folder = private_folder(&parent)
        .map_err(|error| format!("cannot make a folder in {}: {error}", parent.display()))?;
    let work_dir = folder
        .path()
        .to_str()
        .ok_or("the name of the work folder must be UTF-8")?;
    let defaults = ExecutorProcessConfig::default();
    let config = ExecutorProcessConfig {
        scheduler_host,
        scheduler_port,
        bind_host: options.listener.bind.to_string(),
        external_host: Some(options.listener.advertised_host()?),
        port: options.port,
        grpc_port: options.task_port,
        vcores: options.cores.map_or(defaults.vcores, NonZeroUsize::get),
        work_dir: Some(work_dir.to_owned()),
        executor_heartbeat_interval_seconds: HEARTBEAT_SECONDS,
        override_function_registry: Some(Arc::new(functions)),
        ..defaults
    };
    Ok(start_executor_process(Arc::new(config)).await?)
}
