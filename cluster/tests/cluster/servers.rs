//! A scheduler and two executors, as processes on loopback.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream};

use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_ols-sql");
/// Far more than anything here takes, even on a busy machine.
pub const PATIENCE: Duration = Duration::from_secs(180);
const POLL: Duration = Duration::from_millis(5);
/// A free port is anyone's until its server has it, so clusters start one at a time.
static STARTING: Mutex<()> = Mutex::new(());

/// A process that is killed when this is dropped.
pub struct Server {
    process: Child,
    pub ports: Vec<u16>,
    /// It holds the log and, for an executor, the partial results, in `work`.
    pub folder: TempDir,
}

impl Server {
    fn start(arguments: &str, port_options: &[&str]) -> Self {
        let free = |_| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let listeners: Vec<_> = port_options.iter().map(free).collect();
        let port = |listener: TcpListener| listener.local_addr().unwrap().port();
        let ports: Vec<_> = listeners.into_iter().map(port).collect();

        let folder = tempfile::tempdir().unwrap();
        let process = Command::new(PROGRAM)
            .args(arguments.split(' '))
            .args(
                port_options
                    .iter()
                    .zip(&ports)
                    .map(|(option, port)| format!("{option}={port}")),
            )
            .current_dir(folder.path())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let mut server = Self {
            process,
            ports,
            folder,
        };
        wait_until("a server listens", || {
            assert_eq!(server.process.try_wait().unwrap(), None, "{}", server.log());
            let is_open = |&port| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok();
            server.ports.iter().all(is_open)
        });
        server
    }

    /// Sends a signal, and waits for the process to end.
    #[cfg(unix)]
    pub fn stop(&mut self, signal: &str) {
        let kill = format!("kill -s {signal} {}", self.process.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        wait_until("a server stops", || {
            self.process.try_wait().unwrap().is_some()
        });
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

pub struct Cluster {
    pub executors: Vec<Server>,
    pub scheduler: Server,
}

impl Cluster {
    /// Each executor has one core.
    pub fn start() -> Self {
        let _turn = STARTING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cluster = Self {
            executors: Vec::new(),
            scheduler: Server::start("scheduler --executor-timeout=10", &["--port"]),
        };
        let arguments = format!(
            "executor --scheduler={} --cores=1 --work-dir=work",
            cluster.address()
        );
        for _ in 0..2 {
            cluster
                .executors
                .push(Server::start(&arguments, &["--port", "--task-port"]));
        }
        cluster
    }

    pub fn address(&self) -> String {
        format!("127.0.0.1:{}", self.scheduler.ports[0])
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(POLL);
    }
}
