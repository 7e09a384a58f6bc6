# The folder of reference data for `make test-reference`; it is not part of the repository.
OLS_REFERENCE_DIR ?= ../shared

ON_LAPACK := --features io,plot,serde
ON_FAER := $(ON_LAPACK) --no-default-features --features faer
EXAMPLES := one_feature boston two_features course_grade
PEERS := --manifest-path benches/peers/Cargo.toml
WASM := --manifest-path .ci/wasm/Cargo.toml
# The engine's build is large, so it lives outside the checkout, where every clone can reuse it.
CLUSTER_TARGET_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/ndarray-ols/cluster
CLUSTER := --manifest-path cluster/Cargo.toml --locked --target-dir "$(CLUSTER_TARGET_DIR)"
PYTHON_TOOLS := target/python-tools
APT_GET := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq

.PHONY: demo test test-faer test-reference test-cluster test-portable lint lint-rust lint-cluster lint-python \
	bench-peers bench-cluster lapack

demo: lapack
	cargo build $(ON_LAPACK) --examples
	@for example in $(EXAMPLES); do \
		printf '\n== %s\n' $$example; \
		cargo run --quiet $(ON_LAPACK) --example $$example || exit; \
	done
	@printf '\nThe plots are in %s\n' "$(CURDIR)/target/plots"

test: lapack
	cargo test $(ON_LAPACK)

test-faer:
	cargo test $(ON_FAER)

test-reference: lapack
	OLS_REFERENCE_DIR="$(OLS_REFERENCE_DIR)" cargo test $(ON_LAPACK) --test reference -- --ignored
	OLS_REFERENCE_DIR="$(OLS_REFERENCE_DIR)" cargo test $(ON_FAER) --test reference -- --ignored

test-cluster: lapack
	cargo test $(CLUSTER)

test-portable:
	.ci/portable

lint: lint-rust lint-cluster lint-python

lint-rust: lapack
	cargo fmt --check
	cargo fmt --check $(PEERS)
	cargo fmt --check $(WASM)
	cargo clippy $(ON_LAPACK) --all-targets -- -D warnings
	cargo clippy $(ON_FAER) --all-targets -- -D warnings
	cargo clippy --all-targets $(PEERS) -- -D warnings
	cargo clippy $(WASM) -- -D warnings
	cargo clippy -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc $(ON_LAPACK) --no-deps

lint-cluster: lapack
	cargo fmt --check --manifest-path cluster/Cargo.toml
	cargo clippy $(CLUSTER) --all-targets -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc $(CLUSTER) --lib --no-deps

lint-python: $(PYTHON_TOOLS)/installed
	$(PYTHON_TOOLS)/bin/ruff check --no-cache benches/peers
	$(PYTHON_TOOLS)/bin/ruff format --no-cache --check benches/peers
	$(PYTHON_TOOLS)/bin/mypy --config-file benches/peers/pyproject.toml --cache-dir target/mypy benches/peers

$(PYTHON_TOOLS)/installed: .ci/requirements.txt benches/peers/requirements.txt
	python3 -m venv $(PYTHON_TOOLS)
	$(PYTHON_TOOLS)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

bench-peers: lapack
	benches/peers/run

bench-cluster: lapack
	cargo bench $(CLUSTER)

# macOS has LAPACK built in. Without apt, whatever LAPACK the build script can find will do.
lapack:
	@if [ "$$(uname)" = Darwin ] || pkg-config --exists openblas 2>/dev/null; then :; \
	elif command -v apt-get >/dev/null; then \
		echo "OpenBLAS, which provides LAPACK, is missing: installing libopenblas-dev and pkg-config with apt."; \
		$(APT_GET) update; \
		$(APT_GET) install --yes libopenblas-dev pkg-config; \
	elif ! pkg-config --exists flexiblas 2>/dev/null && ! pkg-config --exists lapack 2>/dev/null; then \
		echo "LAPACK is missing. Install pkg-config and OpenBLAS: libopenblas-dev on Debian and Ubuntu," >&2; \
		echo "flexiblas-devel on Fedora, openblas on Arch." >&2; \
		exit 1; \
	fi
