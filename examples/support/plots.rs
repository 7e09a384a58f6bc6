//! Where the examples put their plots.

use std::error::Error;
use std::fs;
use std::path::Path;

use ndarray_ols::plot::Plot;

/// Saves `plot` under `target/plots` and prints the path.
pub fn save(plot: &Plot, file_name: &str) -> Result<(), Box<dyn Error>> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/plots");
    fs::create_dir_all(&directory)?;
    let path = directory.join(file_name);
    plot.save(&path)?;
    println!("plot: {}", path.display());
    Ok(())
}
