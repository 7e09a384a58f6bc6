//! Fits one column of a text file to others, and prints the summary.
//!
//! `cargo run --release --features io,plot --example fit_file -- FILE --target NAME`

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use ndarray_ols::io::{
    Dataset, DecimalMark, Delimiter, Progress, ReadOptions, Selection, Skipped, Table,
};
use ndarray_ols::plot::Plot;
use ndarray_ols::{LinearRegression, Remedy};

const USAGE: &str = "\
usage: fit_file FILE --target NAME [--features A,B] [--categorical C,D] [--drop-missing] [--plot DIR]

A column is given by its name, or by its position from 0.
Without --features, every other numeric column is a feature.

The layout is worked out from the file. Where an error asks for it:
  --delimiter comma|semicolon|tab|pipe|whitespace   --decimal-mark point|comma
  --header true|false   --comments true|false   --allow-rows-in-quotes true|false
  --skip-lines COUNT    --max-rows COUNT   --omit-lines LINE,LINE   --allow-totals true|false";
const MEGABYTE: u64 = 1_000_000;
/// About a tenth of a second of reading. Shorter reads show no progress.
const LONG_READ_BYTES: u64 = 20 * MEGABYTE;
const BAND_LEVEL: f64 = 0.95;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

struct Request {
    file: PathBuf,
    options: ReadOptions,
    selection: Selection,
    names_features: bool,
    plot_folder: Option<PathBuf>,
}

fn main() -> ExitCode {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let outcome = if arguments.iter().any(|it| it == "--help" || it == "-h") {
        writeln!(io::stdout(), "{USAGE}").map_err(Into::into)
    } else {
        parse(arguments)
            .map_err(|error| format!("{error}\n{USAGE}").into())
            .and_then(|request| run(&request, &mut io::stdout()))
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", message(&*error));
            ExitCode::FAILURE
        }
    }
}

/// The message of an error, with a flag for each setting that may get past it.
fn message(error: &(dyn Error + 'static)) -> String {
    let flag = |remedy: &Remedy| {
        let value = remedy
            .value
            .as_ref()
            .map_or(String::new(), |value| format!(" {value}"));
        format!("--{}{value}", remedy.setting.replace('_', "-"))
    };
    match error.downcast_ref::<ndarray_ols::Error>() {
        Some(error) => error.message(flag),
        None => error.to_string(),
    }
}

/// `None` unless the flag is one for the layout, and takes this value.
fn with_layout(options: ReadOptions, flag: &str, value: &str) -> Option<ReadOptions> {
    Some(match (flag, value) {
        ("--delimiter", "comma") => options.delimiter(Delimiter::Comma),
        ("--delimiter", "semicolon") => options.delimiter(Delimiter::Semicolon),
        ("--delimiter", "tab") => options.delimiter(Delimiter::Tab),
        ("--delimiter", "pipe") => options.delimiter(Delimiter::Pipe),
        ("--delimiter", "whitespace") => options.delimiter(Delimiter::Whitespace),
        ("--decimal-mark", "point") => options.decimal_mark(DecimalMark::Point),
        ("--decimal-mark", "comma") => options.decimal_mark(DecimalMark::Comma),
        ("--header", _) => options.header(value.parse().ok()?),
        ("--comments", _) => options.comments(value.parse().ok()?),
        ("--allow-rows-in-quotes", _) => options.allow_rows_in_quotes(value.parse().ok()?),
        ("--skip-lines", _) => options.skip_lines(value.parse().ok()?),
        ("--omit-lines", _) => {
            let lines: Option<Vec<u64>> = value.split(',').map(|it| it.parse().ok()).collect();
            options.omit_lines(lines?)
        }
        ("--allow-totals", _) => options.allow_totals(value.parse().ok()?),
        ("--max-rows", _) => options.max_rows(value.parse().ok()?),
        _ => return None,
    })
}

fn parse(arguments: Vec<OsString>) -> Fallible<Request> {
    let [
        mut file,
        mut target,
        mut features,
        mut categorical,
        mut plot,
    ] = [const { None }; 5];
    let mut drops_missing = false;
    let mut options = Table::options().progress(show);
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let word = argument.to_string_lossy().into_owned();
        let (slot, value) = match word.as_str() {
            "--target" => (&mut target, arguments.next()),
            "--features" => (&mut features, arguments.next()),
            "--categorical" => (&mut categorical, arguments.next()),
            "--drop-missing" => {
                drops_missing = true;
                continue;
            }
            "--plot" => (&mut plot, arguments.next()),
            _ if word.starts_with('-') => {
                let value = arguments.next().unwrap_or_default();
                let value = value.to_string_lossy();
                options = with_layout(options, &word, &value)
                    .ok_or(format!("unknown option or value: {word} {value}"))?;
                continue;
            }
            _ => (&mut file, Some(argument)),
        };
        let value = value.ok_or(format!("{word} needs a value"))?;
        if slot.replace(value).is_some() {
            return Err(format!("{word} is one too many").into());
        }
    }
    let file = file.ok_or("FILE is required")?.into();
    let target = target.ok_or("--target is required")?;
    let mut selection = Selection::target(&target.to_string_lossy()).drop_missing(drops_missing);
    if let Some(list) = &features {
        selection = selection.features(list.to_string_lossy().split(','));
    }
    if let Some(list) = &categorical {
        selection = selection.categorical(list.to_string_lossy().split(','));
    }
    Ok(Request {
        file,
        options,
        selection,
        names_features: features.is_some(),
        plot_folder: plot.map(Into::into),
    })
}

fn run(request: &Request, out: &mut impl Write) -> Fallible {
    let table = request.options.read(&request.file)?;
    if table.skipped() != Skipped::default() {
        eprintln!("Lines that are not rows: {}", table.skipped());
    }
    let data = table.select(&request.selection)?;
    drop(table);
    if !request.names_features {
        let names = data.encoding.feature_names();
        writeln!(out, "Features: {}", names.join(", "))?;
        for note in data.encoding.left_out() {
            writeln!(out, "Left out {note}")?;
        }
        writeln!(out)?;
    }
    if data.n_dropped > 0 {
        writeln!(out, "Rows dropped for missing values: {}\n", data.n_dropped)?;
    }
    let model = data.fit()?;
    writeln!(out, "{model:.5}\n\n{}", model.summary()?)?;
    match &request.plot_folder {
        Some(folder) => save_plots(&model, &data, folder, out),
        None => Ok(()),
    }
}

/// Leaves the cursor at the start of its line, for the next report or a longer text to overwrite.
fn show(progress: Progress) {
    let read = progress.bytes_read / MEGABYTE;
    match progress.total_bytes {
        _ if progress.bytes_read < LONG_READ_BYTES => {}
        Some(total) if progress.bytes_read < total => {
            eprint!("{read} of {} MB\r", total / MEGABYTE)
        }
        Some(_) => eprintln!("Read all {read} MB of the file"),
        None => eprint!("{read} MB\r"),
    }
}

fn save_plots(
    model: &LinearRegression<f64>,
    Dataset { x, y, encoding, .. }: &Dataset,
    folder: &Path,
    out: &mut impl Write,
) -> Fallible {
    let diagnostics = model.diagnostics(x, y)?;
    let mut plots = vec![
        ("predicted", Plot::predicted(model, x, y)?),
        (
            "residuals_vs_fitted",
            Plot::residuals_vs_fitted(&diagnostics)?,
        ),
        ("normal_qq", Plot::normal_qq(&diagnostics)?),
        ("scale_location", Plot::scale_location(&diagnostics)?),
        (
            "residuals_vs_leverage",
            Plot::residuals_vs_leverage(&diagnostics)?,
        ),
    ];
    let fit = match x.ncols() {
        // Bands need a feature that varies, and a row to spare.
        1 if model.rank() == 1 && y.len() > 2 => {
            Some(Plot::fit_with_bands(model, x, y, BAND_LEVEL)?)
        }
        1 | 2 => Some(Plot::fit(model, x, y)?),
        _ => None,
    };
    plots.extend(fit.map(|plot| ("fit", plot)));

    fs::create_dir_all(folder)
        .map_err(|cause| format!("cannot create {}: {cause}", folder.display()))?;
    for (name, plot) in plots {
        let path = folder.join(format!("{name}.svg"));
        let title = format!("{}: {}", encoding.target_name(), name.replace('_', " "));
        plot.title(title).save(&path)?;
        writeln!(out, "plot: {}", path.display())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `price = 3 size + 10 [kind is b] + 1 ± 1/2`, with residuals orthogonal to the features.
    const TEXT: &str = "kind,size,price,rent\na,1,4.5,3\na,3,9.5,NA\nb,1,13.5,3\nb,3,20.5,7\n";

    fn printed(options: &str, folder: &Path) -> Fallible<String> {
        let file = folder.join("prices.csv");
        fs::write(&file, TEXT)?;
        let mut arguments: Vec<OsString> = vec![file.into(), "--plot".into(), folder.into()];
        arguments.extend(options.split_whitespace().map(Into::into));
        let mut out = Vec::new();
        run(&parse(arguments)?, &mut out)?;
        Ok(String::from_utf8(out)?)
    }

    #[test]
    fn names_reach_the_equation_the_summary_and_the_plots() {
        let folder = tempfile::tempdir().unwrap();
        let text = printed(
            "--target Price --features 1 --categorical kind",
            folder.path(),
        )
        .unwrap();
        let start = "price = 3.00000 size + 10.00000 kindb + 1.00000\n\nTarget: price\n";
        assert!(text.starts_with(start), "{text}");
        assert_eq!(text.matches("plot: ").count(), 6);
        let svg = fs::read_to_string(folder.path().join("fit.svg")).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        for name in ["size", "kindb", "price"] {
            let mut texts = document.descendants().filter_map(|node| node.text());
            assert!(texts.any(|text| text.trim() == name), "{name}");
        }
    }

    #[test]
    fn without_features_it_says_which_it_took() {
        let text = printed(
            "--target rent --drop-missing",
            tempfile::tempdir().unwrap().path(),
        )
        .unwrap();
        let start = "Features: size, price\nLeft out \"kind\": \"a\" on line 2 is not a number\n";
        assert!(text.starts_with(start), "{text}");
        assert!(text.contains("dropped for missing values: 1\n"), "{text}");
    }

    #[test]
    fn an_error_names_a_flag_that_works() {
        let folder = tempfile::tempdir().unwrap();
        let error = printed("--target rent", folder.path()).unwrap_err();
        assert!(message(&*error).ends_with("with --drop-missing"));
        let text = printed("--target price --features size --max-rows 3", folder.path()).unwrap();
        assert!(text.contains("Observations: 3,"), "{text}");
    }

    #[test]
    fn a_wrong_command_line_is_explained() {
        for (options, message) in [
            ("", "--target is required"),
            ("--target", "--target needs a value"),
            ("--target a --target b", "--target is one too many"),
            ("--traget a", "unknown option or value: --traget a"),
            ("--header maybe", "unknown option or value: --header maybe"),
        ] {
            let error = printed(options, tempfile::tempdir().unwrap().path()).unwrap_err();
            assert_eq!(error.to_string(), message);
        }
    }
}
