//! Links the system's LAPACK when the feature `link-system` is on.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "link-system")]
    system::link_lapack();
}

#[cfg(feature = "link-system")]
mod system {
    use std::env;

    /// The pkg-config names to try. Fedora reaches OpenBLAS through FlexiBLAS. Plain `lapack` comes
    /// last, since it may be the much slower reference build.
    const LIBRARIES: [&str; 3] = ["openblas", "flexiblas", "lapack"];

    const INSTALL: &str = "ndarray-ols needs LAPACK, and pkg-config found none. Install it:
  Debian, Ubuntu:  sudo apt-get install libopenblas-dev pkg-config
  Fedora:          sudo dnf install flexiblas-devel pkgconf
  Arch:            sudo pacman -S openblas pkgconf
If it is in an unusual place, add the directory of its .pc file to PKG_CONFIG_PATH;
`cargo build -vv` shows what pkg-config said.";

    const CROSS: &str =
        "ndarray-ols needs LAPACK, and pkg-config does not look for it in a cross build
unless PKG_CONFIG_SYSROOT_DIR names the target's files.";

    const OTHER_WAYS: &str = r#"To build in pure Rust, with nothing to install, give the dependency:
  default-features = false, features = ["faer"]
To link a LAPACK of your own, give it features = ["lapack"] instead, and have your build script print
  cargo::rustc-link-arg=-lopenblas"#;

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
        let mut advice = INSTALL;
        for library in LIBRARIES {
            match pkg_config::probe_library(library) {
                Ok(_) => return,
                Err(pkg_config::Error::CrossCompilation) => advice = CROSS,
                Err(failure) => eprintln!("{failure}"),
            }
        }
        // These lines fail the build. A panic would too, but Cargo would then bury the advice
        // under everything that this script printed.
        for line in advice.lines().chain(OTHER_WAYS.lines()) {
            println!("cargo::error={line}");
        }
    }
}
