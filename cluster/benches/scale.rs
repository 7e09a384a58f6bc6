//! `ols` beside `sum` over the same columns of the same Parquet files. It needs Linux and 5 GB of disk.

#[path = "../tests/cluster/servers.rs"]
mod servers;

use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Instant;

use datafusion::prelude::SessionContext;
use ndarray_ols_datafusion::{embedded, remote};

const ROWS: usize = 50_000_000;
const FEATURES: usize = 10;
const FILES: usize = 10;
const GROUP_COUNTS: [usize; 4] = [10, 1000, 10_000, 100_000];
/// The two queries take turns this often, and the best time of each counts.
const ROUNDS: usize = 2;
/// The larger table is this many links to each file.
const GROWTH: usize = 10;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

#[tokio::main]
async fn main() -> Fallible {
    let folder = tempfile::tempdir()?;
    let (rows, more_rows) = (folder.path().join("rows"), folder.path().join("more"));
    write(&rows).await?;
    fs::create_dir(&more_rows)?;
    for index in 0..GROWTH * FILES {
        fs::hard_link(
            rows.join(format!("{}.parquet", index % FILES)),
            more_rows.join(format!("{index}.parquet")),
        )?;
    }

    println!("| query | `sum` | `ols` | ratio | peak memory of `ols` |\n|---|--:|--:|--:|--:|");
    let context = embedded()?;
    compare(&context, &rows, "", "no groups", true).await?;
    compare(
        &context,
        &more_rows,
        "",
        "no groups, ten times the rows",
        true,
    )
    .await?;
    for count in GROUP_COUNTS {
        let grouping = format!("GROUP BY key % {count}");
        compare(&context, &rows, &grouping, &format!("{count} groups"), true).await?;
    }
    let grouping = "GROUP BY key % 10000";
    compare(
        &context,
        &more_rows,
        grouping,
        "10000 groups, ten times the rows",
        true,
    )
    .await?;

    let cluster = servers::Cluster::start();
    let context = remote(&cluster.address()).await?;
    compare(&context, &rows, "", "Ballista, no groups", false).await?;
    compare(&context, &rows, grouping, "Ballista, 10000 groups", false).await
}

fn features(each: impl Fn(usize) -> String, separator: &str) -> String {
    (0..FEATURES).map(each).collect::<Vec<_>>().join(separator)
}

/// Correlated features in mixed units, off centre; R² near 0.9; and keys in random order.
async fn write(folder: &Path) -> Fallible {
    let context = embedded()?;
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
    for file in 0..FILES {
        let options = "OPTIONS (compression snappy, dictionary_enabled false)";
        let sql = format!(
            "COPY ({select}) TO '{}/{file}.parquet' {options}",
            folder.display()
        );
        context.sql(&sql).await?.collect().await?;
    }
    Ok(())
}

async fn compare(
    context: &SessionContext,
    folder: &Path,
    grouping: &str,
    name: &str,
    is_local: bool,
) -> Fallible {
    let calls = [
        format!("sum(y), {}", features(|j| format!("sum(x{j})"), ", ")),
        format!("ols(y, {})", features(|j| format!("x{j}"), ", ")),
    ];
    let (mut best, mut peak) = ([f64::INFINITY; 2], 0);
    for _ in 0..ROUNDS {
        for (call, best) in calls.iter().zip(&mut best) {
            let sql = format!(
                "SELECT {call} FROM '{}/*.parquet' {grouping}",
                folder.display()
            );
            reset_peak_memory()?;
            let start = Instant::now();
            context.sql(&sql).await?.collect().await?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
        peak = peak.max(peak_megabytes()?);
    }
    let ([sum, ols], memory) = (
        best,
        if is_local {
            format!("{peak} MB")
        } else {
            String::new()
        },
    );
    println!(
        "| {name} | {sum:.2} s | {ols:.2} s | {:.2} | {memory} |",
        ols / sum
    );
    Ok(())
}

fn reset_peak_memory() -> Fallible {
    Ok(fs::write("/proc/self/clear_refs", "5")?)
}

/// The most resident memory of this process since the reset.
fn peak_megabytes() -> Fallible<u64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let mut words = status
        .split_whitespace()
        .skip_while(|&word| word != "VmHWM:");
    let kibibytes: u64 = words.nth(1).ok_or("no VmHWM")?.parse()?;
    Ok(kibibytes * 1024 / 1_000_000)
}
