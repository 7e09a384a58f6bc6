"""What the machine is, what it can do at best, and which versions run on it."""

import os
import platform
import re
import subprocess
import tomllib
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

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


@dataclass(frozen=True)
class Machine:
    """Bytes read and f64 operations done a second, on all threads."""

    bandwidth: float
    flop_rate: float
    threads: int

    @classmethod
    def measure(cls) -> "Machine":
        return cls(**native.machine_rates())

    def limit(self, task: Task) -> float:
        """The seconds that one pass over the arrays takes, or the arithmetic if that is longer."""
        data = task.data
        # A prediction does not read `y`, but writes as much.
        size = sum(array.nbytes for array in (data.x, data.y, data.weights) if array is not None)
        # HC3 needs a triangular solve of every row, and then a Gram matrix.
        products = 2 if task.operation == "hc3_leverage" else 1
        operations_a_value = 2 if task.operation in PREDICTIONS else products * min(data.x.shape)
        return max(size / self.bandwidth, operations_a_value * data.x.size / self.flop_rate)

    def __str__(self) -> str:
        return (
            f"{_processor()}, {self.threads} threads; measured {self.bandwidth / 1e9:.1f} GB/s "
            f"from memory and {self.flop_rate / 1e9:.0f} GFLOP/s in f64"
        )


def _processor() -> str:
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
        ]
    )
