"""What the machine is, what it can do at best, and which versions run on it."""

import os
import platform
import re
import subprocess
import tomllib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

from . import native
from .pages import PACKAGE
from .problem import PREDICTIONS, Task

PYTHON_PACKAGES = (
    "scikit-learn-intelex",
    "scikit-learn",
    "statsmodels",
    "polars-ols",
    "polars",
    "numpy",
)
CRATES = ("ndarray-ols", "linfa-linear", "smartcore", "anofox-regression")

# Far more than any cache holds. numpy allocates it, so its pages are like those of the data.
BANDWIDTH_VALUES = 1 << 27
# Smaller data may sit in a cache, so the memory's bandwidth is no limit for it.
MIN_UNCACHED_BYTES = 64 << 20


@dataclass(frozen=True)
class Work:
    """The bytes that a call must read, and the operations that it must do."""

    size: int
    flops: int

    @classmethod
    def of(cls, task: Task) -> "Work":
        data = task.data
        # A prediction does not read `y`, but writes as much.
        size = sum(array.nbytes for array in (data.x, data.y, data.weights) if array is not None)
        # HC3 needs a triangular solve of every row, and then a Gram matrix.
        products = 2 if task.operation == "hc3_leverage" else 1
        operations_a_value = 2 if task.operation in PREDICTIONS else products * min(data.x.shape)
        return cls(size, operations_a_value * data.x.size)


@dataclass(frozen=True)
class Machine:
    """Bytes read and f64 operations done a second, on all threads."""

    bandwidth: float
    flop_rate: float
    threads: int

    @classmethod
    def measure(cls) -> "Machine":
        return cls(**native.machine_rates(np.ones(BANDWIDTH_VALUES)))

    def best_of(self, other: "Machine") -> "Machine":
        """A busy moment lowers a rate, and would make every time look closer to the limit."""
        bandwidth = max(self.bandwidth, other.bandwidth)
        return Machine(bandwidth, max(self.flop_rate, other.flop_rate), self.threads)

    def limit(self, work: Work) -> float:
        """The seconds that reading the arrays takes, or the arithmetic if that is longer."""
        reading = work.size / self.bandwidth if work.size >= MIN_UNCACHED_BYTES else 0.0
        return max(reading, work.flops / self.flop_rate)

    def __str__(self) -> str:
        return (
            f"{processor()}, {self.threads} threads; measured {self.bandwidth / 1e9:.1f} GB/s "
            f"from memory and {self.flop_rate / 1e9:.0f} GFLOP/s in f64"
        )


def processor() -> str:
    info = Path("/proc/cpuinfo").read_text()
    name = re.search(r"^model name\s*: (.*)$", info, re.MULTILINE)
    words = set(info.split())
    widths = (("avx512f", "AVX-512"), ("avx2", "AVX2"), ("asimd", "NEON"))
    simd = next((label for flag, label in widths if flag in words), "no wide SIMD")
    return f"{name[1] if name else platform.machine()} ({simd})"


def versions() -> str:
    """The compilers and the libraries under comparison."""
    lock = tomllib.loads((PACKAGE / "Cargo.lock").read_text())
    locked = {package["name"]: package["version"] for package in lock["package"]}
    rust = subprocess.check_output(["rustc", "--version"], text=True).split()[1]
    flags = os.environ.get("RUSTFLAGS")
    return ", ".join(
        [
            f"Rust {rust} ({f'`{flags}`' if flags else 'default flags'})",
            *(f"{name} {locked[name]}" for name in CRATES),
            f"Python {platform.python_version()}",
            *(f"{name} {version(name)}" for name in PYTHON_PACKAGES),
            *blas_kernels(),
        ]
    )


def blas_kernels() -> list[str]:
    """Each OpenBLAS in this process, with the processor that it has chosen its kernels for."""
    found = (library for library in threadpool_info() if library["internal_api"] == "openblas")
    return sorted({f"OpenBLAS {it['version']} ({it['architecture']} kernels)" for it in found})
