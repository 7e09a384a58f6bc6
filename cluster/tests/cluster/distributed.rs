//! The same functions on Ballista, also when executors die.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use datafusion::arrow::array::{AsArray, RecordBatch};
use datafusion::arrow::datatypes::Int64Type;
use ndarray_ols::Params;
use ndarray_ols_datafusion::{embedded, remote};
use tokio::time::timeout;

use crate::sales::{Sales, Statistics, query};
use crate::servers::{Cluster, PATIENCE, PROGRAM, Server, wait_until};

/// Each row is repeated this often, to make a query last some seconds.
const REPEATS: usize = 100;

/// The private folders that the executor has made in the one that it was given.
fn work_folders(executor: &Server) -> Vec<PathBuf> {
    let entries = fs::read_dir(executor.folder.path().join("work")).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn has_worked(executor: &Server) -> bool {
    fs::read_dir(&work_folders(executor)[0])
        .unwrap()
        .next()
        .is_some()
}

#[tokio::test]
async fn partitioned_parquet_gives_the_fit_in_memory() {
    let (cluster, sales) = (Cluster::start(), Sales::write());
    let context = remote(&cluster.address()).await.unwrap();
    sales.check_every_function(&context).await;
    assert!(cluster.executors.iter().all(has_worked));

    let sql = format!("SELECT ols(y, time, price) FROM {}", sales.table("[023]"));
    let expected = sales.fit(&Params::default(), |row| {
        f64::from([0, 2, 3].contains(&row.file))
    });
    let batch = query(&context, &sql).await.unwrap();
    Statistics::at(batch.column(0), 0)
        .unwrap()
        .assert_near(&Statistics::of(&expected));

    let sql = format!("SELECT ols(y, time, price) FROM {}", sales.table("[14]"));
    assert_eq!(
        Statistics::at(query(&context, &sql).await.unwrap().column(0), 0),
        None
    );

    let sql = format!("SELECT ols(y, 1 / weight) FROM {}", sales.table("*"));
    let message = query(&context, &sql).await.unwrap_err().to_string();
    assert!(message.contains("feature 1 is inf"), "{message}");
}

/// Kills an executor as it starts on `stage` of a query of three stages. The query must fail, or
/// have the fit of all the rows; and the survivor must answer the same query afterwards.
async fn lose_an_executor_in(stage: usize) {
    let (mut cluster, sales) = (Cluster::start(), Sales::write());
    let context = remote(&cluster.address()).await.unwrap();
    let rows = format!(
        "SELECT *, unnest(range({REPEATS})) AS copy FROM {}",
        sales.table("*")
    );
    let sql = format!("SELECT ols(y, time, price), copy FROM ({rows}) GROUP BY copy ORDER BY copy");
    let start = || {
        let (context, sql) = (context.clone(), sql.clone());
        tokio::spawn(async move { timeout(PATIENCE, query(&context, &sql)).await.unwrap() })
    };
    let expected = Statistics::of(&sales.fit(&Params::default(), |_| 1.0));
    let check = |batch: RecordBatch| {
        assert_eq!(batch.num_rows(), REPEATS);
        for copy in 0..REPEATS {
            Statistics::at(batch.column(0), copy)
                .unwrap()
                .assert_near(&expected);
        }
    };

    let running = start();
    let is_at_stage = |executor: &Server| executor.log().contains(&format!("/{stage}.0/"));
    wait_until("the stage starts", || {
        cluster.executors.iter().any(is_at_stage)
    });
    let victim = cluster.executors.iter().position(is_at_stage).unwrap();
    cluster.executors.remove(victim);
    match running.await.unwrap() {
        Ok(batch) => check(batch),
        Err(error) => {
            let message = error.to_string();
            assert!(
                message.lines().next().unwrap().contains("an executor"),
                "{message}"
            );
        }
    }
    wait_until("the loss is noticed", || {
        cluster.scheduler.log().contains("queries are cancelled")
    });
    check(start().await.unwrap().unwrap());
}

#[tokio::test(flavor = "multi_thread")]
async fn an_executor_dies_while_reading() {
    lose_an_executor_in(1).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_executor_dies_while_merging() {
    lose_an_executor_in(2).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn an_executor_dies_while_sorting() {
    lose_an_executor_in(3).await;
}

#[tokio::test]
async fn unions_and_partition_columns_count_each_row_once() {
    let (cluster, sales) = (Cluster::start(), Sales::write());
    let context = remote(&cluster.address()).await.unwrap();
    let first = |file| {
        format!(
            "(SELECT * FROM {} WHERE y IS NOT NULL ORDER BY time LIMIT 100)",
            sales.table(file)
        )
    };
    let sql = format!(
        "SELECT ols(y, price) FROM ({} UNION ALL {})",
        first("0"),
        first("3")
    );
    let batch = query(&context, &sql).await.unwrap();
    assert_eq!(Statistics::at(batch.column(0), 0).unwrap().n_rows, 200);

    let folder = tempfile::tempdir().unwrap();
    let hive = format!("'{}/'", folder.path().display());
    let copy = format!(
        "COPY (SELECT * FROM {}) TO {hive} STORED AS PARQUET PARTITIONED BY (region)",
        sales.table("*")
    );
    query(&embedded().unwrap(), &copy).await.unwrap();
    let create = format!("CREATE EXTERNAL TABLE hive STORED AS PARQUET LOCATION {hive}");
    context.sql(&create).await.unwrap();
    let expected = Statistics::of(&sales.fit(&Params::default(), |row| f64::from(row.region == 0)));
    for table in [&hive, "hive"] {
        let sql =
            format!("SELECT ols(y, time, price) FROM {table} GROUP BY region ORDER BY region");
        let batch = query(&context, &sql).await.unwrap();
        Statistics::at(batch.column(0), 0)
            .unwrap()
            .assert_near(&expected);
    }
}

#[test]
fn the_program_prints_the_same_table_embedded_and_on_a_cluster() {
    let (cluster, sales) = (Cluster::start(), Sales::write());
    let rows = sales
        .rows
        .iter()
        .filter(|row| row.y.is_some())
        .count()
        .to_string();
    let expected = format!("+-------+\n| n     |\n+-------+\n| {rows} |\n+-------+\n");
    for options in [vec![], vec!["--scheduler".into(), cluster.address()]] {
        let run = |sql| {
            let mut command = Command::new(PROGRAM);
            command
                .current_dir(sales.folder.path())
                .arg("query")
                .args(&options)
                .arg(sql);
            command.output().unwrap()
        };
        let good = run("SELECT ols(y, price)['n_rows'] AS n FROM '*.parquet'");
        assert_eq!(String::from_utf8_lossy(&good.stdout), expected, "{good:?}");
        let bad = run("SELECT ols(y, 1 / weight) FROM '*.parquet'");
        assert!(!bad.status.success() && bad.stdout.is_empty(), "{bad:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn servers_listen_on_loopback_alone() {
    const LISTENING: &str = "0A";
    let cluster = Cluster::start();
    let tables = ["/proc/net/tcp", "/proc/net/tcp6"]
        .map(|path| fs::read_to_string(path).unwrap_or_default());
    let sockets = tables.iter().flat_map(|table| table.lines());
    let fields = sockets.map(|line| line.split_whitespace().collect::<Vec<_>>());
    let addresses: Vec<_> = fields
        .filter(|fields| fields[3] == LISTENING)
        .map(|fields| fields[1])
        .collect();
    let loopback = u32::from_ne_bytes([127, 0, 0, 1]);
    for server in cluster.executors.iter().chain([&cluster.scheduler]) {
        for port in server.ports.iter().map(|port| format!(":{port:04X}")) {
            let own: Vec<_> = addresses
                .iter()
                .filter(|address| address.ends_with(&port))
                .collect();
            assert_eq!(own, [&format!("{loopback:08X}{port}")]);
        }
    }
}

#[tokio::test]
async fn a_windows_filter_chooses_the_rows_or_is_refused() {
    let (cluster, sales) = (Cluster::start(), Sales::write());
    let context = remote(&cluster.address()).await.unwrap();
    let window = "FILTER (WHERE region = 0) OVER ()";
    let sql = |calls| format!("SELECT {calls} FROM {} LIMIT 1", sales.table("*"));
    let calls = format!("ols(y, time, price) {window}, count(*) {window}");
    let batch = query(&context, &sql(calls)).await.unwrap();
    let expected = sales.fit(&Params::default(), |row| f64::from(row.region == 0));
    Statistics::at(batch.column(0), 0)
        .unwrap()
        .assert_near(&Statistics::of(&expected));
    let rows = sales.rows.iter().filter(|row| row.region == 0).count();
    assert_eq!(
        batch.column(1).as_primitive::<Int64Type>().value(0),
        rows as i64
    );

    let error = query(&context, &sql(format!("array_agg(y) {window}")))
        .await
        .unwrap_err();
    assert!(error.to_string().contains("takes no FILTER"), "{error}");
}

#[tokio::test]
async fn compressed_text_is_refused_for_what_it_is() {
    let (cluster, sales) = (Cluster::start(), Sales::write());
    let file = format!("'{}/sales.csv.gz'", sales.folder.path().display());
    let options = "OPTIONS ('format.compression' 'gzip', 'format.has_header' 'true')";
    let copy = format!(
        "COPY (SELECT * FROM {}) TO {file} STORED AS CSV {options}",
        sales.table("0")
    );
    query(&embedded().unwrap(), &copy).await.unwrap();
    let context = remote(&cluster.address()).await.unwrap();
    let create = format!("CREATE EXTERNAL TABLE packed STORED AS CSV LOCATION {file} {options}");
    context.sql(&create).await.unwrap();
    let error = query(&context, "SELECT ols(y, price) FROM packed")
        .await
        .unwrap_err();
    assert!(error.to_string().contains("compressed text"), "{error}");
}

#[cfg(unix)]
#[tokio::test]
async fn an_executors_results_are_private_and_go_when_it_stops() {
    use std::os::unix::fs::PermissionsExt;

    let (mut cluster, sales) = (Cluster::start(), Sales::write());
    let context = remote(&cluster.address()).await.unwrap();
    query(&context, &format!("SELECT * FROM {}", sales.table("*")))
        .await
        .unwrap();
    assert!(cluster.executors.iter().any(has_worked));
    for (executor, signal) in cluster.executors.iter_mut().zip(["TERM", "INT"]) {
        let mode = fs::metadata(&work_folders(executor)[0])
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o777, 0o700);
        executor.stop(signal);
        assert_eq!(work_folders(executor), Vec::<PathBuf>::new());
    }
}
