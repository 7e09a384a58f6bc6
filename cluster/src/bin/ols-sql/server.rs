//! What the scheduler and the executors share.

use std::net::Ipv4Addr;

use ballista_core::utils::default_session_builder;
use datafusion::execution::SessionState;
use datafusion::prelude::SessionConfig;

/// Seconds between an executor's signs of life.
pub const HEARTBEAT_SECONDS: u64 = 2;

#[derive(clap::Args)]
pub struct Listener {
    /// The address to listen on. There is no password: whoever reaches it can read and write your files
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST, value_name = "IP")]
    pub bind: Ipv4Addr,
    /// The name by which the other machines reach this one [default: the --bind address]
    #[arg(long, value_name = "HOST")]
    advertise: Option<String>,
}

impl Listener {
    pub fn advertised_host(&self) -> Result<String, &'static str> {
        match &self.advertise {
            Some(host) => Ok(host.clone()),
            None if self.bind.is_unspecified() => {
                Err("--bind 0.0.0.0 needs --advertise, the name by which others reach this machine")
            }
            None => Ok(self.bind.to_string()),
        }
    }
}

/// Ballista's own session, with the functions.
pub fn state(config: SessionConfig) -> datafusion::common::Result<SessionState> {
    let mut state = default_session_builder(config)?;
    ndarray_ols_datafusion::register(&mut state)?;
    Ok(state)
}
