//! Runs SQL with the `ols` aggregate, and the servers of a cluster that knows it.

mod executor;
mod logger;
mod losses;
mod query;
mod scheduler;
mod server;

use std::process::ExitCode;

use clap::Parser;

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Least squares in SQL, on one machine or a cluster.
#[derive(Parser)]
#[command(name = "ols-sql", version)]
enum Command {
    /// Run SQL statements and print their results
    Query(query::Options),
    /// Start a cluster's scheduler
    Scheduler(scheduler::Options),
    /// Start an executor and join it to a scheduler
    Executor(executor::Options),
}

#[tokio::main]
async fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Query(options) => query::run(options).await,
        Command::Scheduler(options) => scheduler::run(options).await,
        Command::Executor(options) => executor::run(options).await,
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
