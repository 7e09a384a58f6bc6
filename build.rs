//! Links the system's LAPACK when the feature `link-system` is on.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "link-system")]
    system::link_lapack();
}

#[cfg(feature = "link-system")]
mod system {
    use std::env;

    /// The pkg-config names to try. OpenBLAS comes first: plain `lapack` may be the much slower
    /// reference build.
    const LIBRARIES: [&str; 2] = ["openblas", "lapack"];

    const ADVICE: &str = r#"ndarray-ols needs LAPACK, and pkg-config found none. Install it:
  Debian, Ubuntu:  sudo apt-get install libopenblas-dev pkg-config
  Fedora:          sudo dnf install openblas-devel lapack-devel pkgconf
  Arch:            sudo pacman -S openblas pkgconf
If it is in an unusual place, add the directory of its .pc file to PKG_CONFIG_PATH;
`cargo build -vv` shows what pkg-config said.
To link a LAPACK of your own instead, turn the feature `link-system` off:
  ndarray-ols = { version = "0.1", default-features = false, features = ["lapack"] }"#;

    pub fn link_lapack() {
        println!("cargo::rerun-if-env-changed=DOCS_RS");
        // Building documentation links nothing, so it must not depend on a library being there.
        if env::var_os("DOCS_RS").is_some() {
            return;
        }
        if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") {
            println!("cargo::rustc-link-lib=framework=Accelerate");
            return;
        }
        for library in LIBRARIES {
            match pkg_config::probe_library(library) {
                Ok(_) => return,
                Err(failure) => eprintln!("{failure}"),
            }
        }
        // These lines fail the build. A panic would too, but Cargo would then bury the advice
        // under everything that this script printed.
        for line in ADVICE.lines() {
            println!("cargo::error={line}");
        }
    }
}
