"""The bridge to the Rust half: its contestants, the cells, the data and the machine's rates."""

import ctypes
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_bool, c_char_p, c_size_t, c_void_p
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from .job import Answer, ContestantError, Job, NotOfferedError
from .problem import Cell, DataSet, Floats, Problem, Settings, Task


class _RawProblem(ctypes.Structure):
    """Mirrors `RawProblem` in `src/problem.rs`."""

    _fields_ = (
        ("x", c_void_p),
        ("y", c_void_p),
        ("weights", c_void_p),
        ("rows", c_size_t),
        ("columns", c_size_t),
        ("targets", c_size_t),
        ("column_major", c_bool),
        ("is_f32", c_bool),
        ("fit_intercept", c_bool),
    )


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(os.environ["OLS_PEERS_LIBRARY"])


def _call(name: str, *arguments: object) -> dict[str, Any]:
    function = getattr(_library(), name)
    function.restype = c_char_p
    reply: dict[str, Any] = json.loads(function(*arguments))
    if "error" in reply:
        raise ContestantError(reply["error"])
    return reply


def _pointer(array: Floats | None) -> c_void_p:
    if array is None:
        return c_void_p()
    if not array.flags.forc:
        raise ValueError("only contiguous arrays can be passed to Rust")
    return c_void_p(array.ctypes.data)


def _describe(problem: Problem) -> _RawProblem:
    return _RawProblem(
        *map(_pointer, (problem.x, problem.y, problem.weights)),
        *problem.x.shape,
        problem.y[0].size,
        problem.column_major,
        problem.x.dtype == np.float32,
        problem.fit_intercept,
    )


def cells() -> list[Cell]:
    """The table of `benches/common/cells.rs`."""
    return [
        Cell(
            cell["name"],
            cell["operation"],
            DataSet(
                cell["rows"],
                cell["columns"],
                cell["kind"],
                cell["form"],
                cell["operation"] == "fit_multi",
            ),
            cell["goal"],
            cell["rival"],
        )
        for cell in _call("list_cells")["cells"]
    ]


@cache
def settings() -> Settings:
    return Settings(**_call("list_settings"))


def machine_rates(buffer: Floats) -> dict[str, Any]:
    """Measures `bandwidth` and `flop_rate` on `threads` threads."""
    return _call("measure_machine", _pointer(buffer), c_size_t(buffer.size))


@lru_cache(maxsize=1)
def _rows(kind: str, rows: int, columns: int) -> Problem:
    x, y = np.empty((rows, columns)), np.empty(rows)
    _call("fill_rows", kind.encode(), _pointer(x), _pointer(y), c_size_t(rows), c_size_t(columns))
    return Problem(x, y)


def generate(data_set: DataSet) -> Problem:
    """The data; consecutive calls that differ only in form share one generation."""
    plain = _rows(data_set.kind, data_set.rows, data_set.columns)
    if data_set.has_many_targets:
        ys = np.zeros((data_set.rows, settings().targets))
        _call("fill_targets", _pointer(plain.x), _pointer(ys), *map(c_size_t, plain.x.shape))
        return Problem(plain.x, ys)
    match data_set.form:
        case "plain":
            return plain
        case "column-major":
            return Problem(np.asfortranarray(plain.x), plain.y)
        case "f32":
            return Problem(plain.x.astype(np.float32), plain.y.astype(np.float32))
        case "weighted":
            weights = np.zeros(data_set.rows)
            _call("fill_weights", _pointer(weights), c_size_t(data_set.rows))
            return Problem(plain.x, plain.y, weights)
    raise ValueError(f"unknown form of data: {data_set.form}")


class _RustJob:
    """The job that the Rust half holds at present."""

    def time(self, calls: int) -> float:
        return float(_call("time_job", c_size_t(calls))["seconds"])

    def answer(self) -> Answer:
        place = _call("read_answer")
        values = (ctypes.c_double * place["length"]).from_address(place["address"])
        return Answer(np.array(values), place["note"])


@contextmanager
def prepare(library: str, task: Task) -> Iterator[Job]:
    """A Rust library's job. Rust borrows the task's arrays for as long as the context is open."""
    problems = (byref(_describe(task.data)), byref(_describe(task.training)))
    try:
        if not _call("prepare_job", library.encode(), task.operation.encode(), *problems)[
            "offered"
        ]:
            raise NotOfferedError
        yield _RustJob()
    finally:
        _call("release_job")


@contextmanager
def prepare_read(path: Path, target: str) -> Iterator[Job]:
    """Our job of reading a file into arrays. Its answer is the sum of each column."""
    try:
        _call("prepare_read", bytes(path), target.encode())
        yield _RustJob()
    finally:
        _call("release_job")
