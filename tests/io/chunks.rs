//! Long files and pipes, read into an accumulator.

use std::sync::mpsc;

use ndarray_ols::Params;
use ndarray_ols::io::{Accumulated, Selection, Table};

use crate::counting::with_thread_peak;
use crate::{assert_refused, file};

/// Several chunks.
const ROWS: usize = 60_000;
const EQUATION: &str = "y = 2.000000 x + 10.000000 groupb + 1.000000";

/// The base level of `group` comes late, and `code` turns to text only in the last row.
fn text(rows: usize) -> String {
    let row = |row: usize| match (row % 100, row < rows - 10) {
        (x, true) => format!("{x},b,{},{row}\n", 2 * x + 11),
        (x, false) => format!("{x},a,{},{row}\n", 2 * x + 1),
    };
    let body: String = (0..rows).map(row).collect();
    format!("Title\nx,group,y,code\n{body}\n# note\n1,dropped,NA,none\n")
}

fn selection() -> Selection {
    Selection::target("y")
        .categorical(["group"])
        .drop_missing(true)
}

#[track_caller]
fn assert_complete(result: &Accumulated, rows: usize) {
    assert_eq!(
        format!("{:.6}", result.accumulator.fit().unwrap()),
        EQUATION
    );
    assert_eq!((result.accumulator.n_rows(), result.n_dropped), (rows, 1));
}

#[test]
fn features_and_levels_are_those_of_the_whole_table() {
    let file = file(text(ROWS));
    let result = Table::options()
        .accumulate(&file, &selection(), &Params::default())
        .unwrap();
    assert_complete(&result, ROWS);
    let table = Table::read(&file).unwrap();
    assert_eq!(
        result.encoding,
        table.select(&selection()).unwrap().encoding
    );
    assert_eq!(result.skipped, table.skipped());

    let chunks: Vec<Table> = Table::options()
        .chunks(&file)
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert!(chunks.len() > 2);
    assert!(chunks.iter().flat_map(Table::lines).eq(table.lines()));
}

#[test]
fn the_settings_and_the_cap_hold_and_an_error_has_its_line() {
    let (file, on_x) = (file(text(ROWS)), Selection::target("y").features(["x"]));
    let params = Params::default().ridge(2.0);
    let capped = Table::options()
        .max_rows(30_000)
        .accumulate(&file, &on_x, &params);
    let accumulator = capped.unwrap().accumulator;
    assert_eq!(
        (accumulator.n_rows(), accumulator.get_params().get_ridge()),
        (30_000, 2.0)
    );
    let whole = Table::options().accumulate(&file, &on_x, &params);
    assert_refused(whole, &["line 60005, column 2"]);
}

#[test]
fn memory_does_not_grow_with_the_file_and_progress_reaches_its_end() {
    let [short, long] = [ROWS, 12 * ROWS].map(|rows| {
        let text = text(rows);
        let (file, size) = (file(&text), text.len() as u64);
        let (sender, reports) = mpsc::channel();
        let options = Table::options().progress(move |progress| sender.send(progress).unwrap());
        // In a pool of one, the thread that is measured does all the work.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap();
        let params = Params::default();
        let (result, peak) =
            pool.install(|| with_thread_peak(|| options.accumulate(&file, &selection(), &params)));
        assert_complete(&result.unwrap(), rows);

        let reports: Vec<_> = reports
            .try_iter()
            .map(|it| (it.bytes_read, it.total_bytes))
            .collect();
        let passes = 3;
        assert_eq!(reports.len() as u64, passes * size.div_ceil(4 << 20));
        assert_eq!(reports.last(), Some(&(size, Some(size))));
        peak
    });
    assert!(
        long < 4 << 20 && long < 2 * short,
        "{short} and {long} bytes"
    );
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_once() {
    use std::io::Write;
    use std::os::fd::AsRawFd;

    fn piped<T>(text: String, read: impl FnOnce(String) -> T) -> T {
        let (outlet, mut inlet) = std::io::pipe().unwrap();
        // The write fails where the reader refuses the pipe, which the caller checks.
        std::thread::spawn(move || inlet.write_all(text.as_bytes()));
        read(format!("/dev/fd/{}", outlet.as_raw_fd()))
    }
    let accumulate = |selection: Selection| {
        piped(text(ROWS), |path| {
            Table::options().accumulate(path, &selection, &Params::default())
        })
    };
    assert_eq!(piped(text(ROWS), Table::read).unwrap().n_rows(), ROWS + 1);
    let named = selection().features(["x"]);
    assert_complete(
        &accumulate(named.clone().levels("group", ["a", "b"])).unwrap(),
        ROWS,
    );
    assert_refused(accumulate(named), &["only once", "Selection::levels"]);
}
