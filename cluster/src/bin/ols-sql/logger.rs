//! The servers' log, on standard error.

use std::io::{Write, stderr};

use log::{LevelFilter, Log, Metadata, Record};

struct Logger;

impl Log for Logger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= log::max_level()
    }

    fn log(&self, record: &Record) {
        let line = format!("{} {}\n", record.level(), record.args());
        // A closed log must not stop a server.
        let _ = stderr().write_all(line.as_bytes());
    }

    fn flush(&self) {}
}

pub fn start() {
    log::set_logger(&Logger).expect("the only logger");
    log::set_max_level(LevelFilter::Info);
}
