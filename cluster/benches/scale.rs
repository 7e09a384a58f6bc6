//! `ols` beside `sum` over the same columns of the same Parquet files, each in a run of the program.
//! It needs Linux and 5 GB of disk.

#[path = "../tests/cluster/servers.rs"]
#[expect(dead_code, reason = "only the tests stop a server by a signal")]
mod servers;

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

const ROWS: usize = 50_000_000;
const FEATURES: usize = 10;
const FILES: usize = 10;
/// The two queries take turns until this much time has gone, and the best time of each counts.
const BUDGET: Duration = Duration::from_secs(8);
/// The larger table is this many links to each file.
const GROWTH: usize = 10;
const POLL: Duration = Duration::from_millis(10);

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Fallible {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    write(folder)?;

    println!("| on | rows | groups | `sum` | `ols` | ratio | memory of `sum` | of `ols` |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for groups in [1, 10, 1000, 10_000, 100_000] {
        compare(folder, 1, groups, None)?;
    }
    for groups in [1, 10_000] {
        compare(folder, GROWTH, groups, None)?;
    }
    let cluster = servers::Cluster::start();
    for groups in [1, 10_000] {
        compare(folder, 1, groups, Some(&cluster.address()))?;
    }
    Ok(())
}

fn features(each: impl Fn(usize) -> String, separator: &str) -> String {
    (0..FEATURES).map(each).collect::<Vec<_>>().join(separator)
}

/// Correlated features in mixed units, off centre; R² near 0.9; and keys in random order.
fn write(folder: &Path) -> Fallible {
    let columns = features(
        |j| format!("(1 + shared + random()) * {} AS x{j}", 1 << j),
        ", ",
    );
    let plane = features(|j| format!("x{j} / {}", 1 << j), " + ");
    let rows = format!(
        "SELECT {columns} FROM (SELECT random() AS shared FROM range({}))",
        ROWS / FILES
    );
    let select = format!(
        "SELECT *, {plane} + 3.5 * random() AS y, CAST(random() * 1e6 AS INT) AS key FROM ({rows})"
    );
    let options = "OPTIONS (compression snappy, dictionary_enabled false)";
    for file in 0..FILES {
        let path = folder.join(format!("1-{file}.parquet"));
        run(
            &format!("COPY ({select}) TO '{}' {options}", path.display()),
            None,
        )?;
        for copy in 0..GROWTH {
            fs::hard_link(
                &path,
                folder.join(format!("{GROWTH}-{copy}-{file}.parquet")),
            )?;
        }
    }
    Ok(())
}

fn compare(folder: &Path, growth: usize, groups: usize, scheduler: Option<&str>) -> Fallible {
    let grouping = if groups > 1 {
        format!("GROUP BY key % {groups}")
    } else {
        String::new()
    };
    let from = format!("FROM '{}/{growth}-*.parquet' {grouping}", folder.display());
    let total = |call: String| format!("SELECT sum(value) FROM (SELECT {call} AS value {from})");
    let sum = total(format!(
        "sum(y) + {}",
        features(|j| format!("sum(x{j})"), " + ")
    ));
    let ols = total(format!(
        "ols(y, {})['n_rows']",
        features(|j| format!("x{j}"), ", ")
    ));

    let (start, mut sums, mut fits) = (Instant::now(), Vec::new(), Vec::new());
    while start.elapsed() < BUDGET {
        sums.push(run(&sum, scheduler)?);
        fits.push(run(&ols, scheduler)?);
    }
    let rows = growth * ROWS;
    assert!(
        fits.iter()
            .all(|fit| fit.output.contains(&format!(" {rows} ")))
    );

    let [sum, ols] = [&sums, &fits].map(|runs| {
        runs.iter()
            .map(|run| run.seconds)
            .fold(f64::INFINITY, f64::min)
    });
    let memory = |runs: &[Run]| match (scheduler, runs.iter().map(|run| run.peak_bytes).max()) {
        (None, Some(bytes)) => format!("{} MB", bytes / 1_000_000),
        _ => String::new(),
    };
    println!(
        "| {} | {}M | {groups} | {sum:.1} s | {ols:.1} s | {:.2} | {} | {} |",
        scheduler.map_or("DataFusion", |_| "Ballista"),
        rows / 1_000_000,
        ols / sum,
        memory(&sums),
        memory(&fits),
    );
    Ok(())
}

struct Run {
    seconds: f64,
    peak_bytes: u64,
    output: String,
}

fn run(sql: &str, scheduler: Option<&str>) -> Fallible<Run> {
    let (start, mut peak_bytes) = (Instant::now(), 0);
    let mut process = Command::new(servers::PROGRAM)
        .args(["query", sql])
        .args(scheduler.map(|address| format!("--scheduler={address}")))
        .stdout(Stdio::piped())
        .spawn()?;
    while process.try_wait()?.is_none() {
        peak_bytes = peak_resident_bytes(process.id()).unwrap_or(peak_bytes);
        thread::sleep(POLL);
    }
    let (seconds, ended) = (start.elapsed().as_secs_f64(), process.wait_with_output()?);
    assert!(ended.status.success(), "{sql}");
    Ok(Run {
        seconds,
        peak_bytes,
        output: String::from_utf8(ended.stdout)?,
    })
}

/// There is none once the process is ending.
fn peak_resident_bytes(process: u32) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let mut words = status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:");
    Some(1024 * words.nth(1)?.parse::<u64>().ok()?)
}
