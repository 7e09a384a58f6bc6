"""The command line."""

import os
import re
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from . import accuracy, files, native, speed, sweep

DEFAULT_MODE = "speed"


def _speed(options: Namespace) -> None:
    cells = [cell for cell in native.cells() if re.search(options.filter or "", cell.name)]
    if not cells:
        raise SystemExit("No cell matches the filter; `run list` shows their names.")
    names = speed.ENTRANTS
    chosen = options.contestants.lower().split(",") if options.contestants else []
    if unknown := set(chosen) - {name.lower() for name in names}:
        raise SystemExit(f"Unknown: {', '.join(unknown)}. The contestants are {', '.join(names)}.")
    entrants = [name for name in names if not chosen or name.lower() in chosen]
    speed.compare(cells, entrants, publish=options.filter is None and not chosen)


def _list(_: Namespace) -> None:
    print("\n".join(cell.name for cell in native.cells()))


def _sweep(options: Namespace) -> None:
    sweep.sweep([options.part] if options.part else sweep.PARTS, options.operation, options.form)


def _accuracy(_: Namespace) -> None:
    folder = Path(os.environ.get("OLS_REFERENCE_DIR", "")) / "data" / "nist"
    if "OLS_REFERENCE_DIR" not in os.environ or not folder.is_dir():
        raise SystemExit("Set OLS_REFERENCE_DIR to a folder with NIST's .dat files in data/nist.")
    accuracy.compare(folder)


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="run", description="Compares ndarray-ols with its peers.")
    modes = parser.add_subparsers(required=True)

    mode = modes.add_parser(
        DEFAULT_MODE,
        help="time every cell and write docs/performance.md (the default)",
        description="With either option the results are only printed.",
    )
    mode.add_argument("-f", "--filter", type=re.compile, help="a regex on the cells' names")
    mode.add_argument("-c", "--contestants", help=f"some of {','.join(speed.ENTRANTS)}")
    mode.set_defaults(action=_speed)

    modes.add_parser("list", help="print the cells' names").set_defaults(action=_list)

    mode = modes.add_parser("sweep", help="time ndarray-ols alone over many shapes")
    mode.add_argument("part", nargs="?", choices=sweep.PARTS, help="default: all of them")
    mode.add_argument("--operation", choices=("fit", "predict", "score"), default="fit")
    forms = sorted({cell.data_set.form for cell in native.cells()})
    mode.add_argument("--form", choices=forms, default="plain")
    mode.set_defaults(action=_sweep)

    mode = modes.add_parser("accuracy", help="fit NIST's problems and write docs/accuracy.md")
    mode.set_defaults(action=_accuracy)

    mode = modes.add_parser("files", help="time reading beside pandas and write docs/files.md")
    mode.set_defaults(action=lambda _: files.compare())
    return parser


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments.insert(0, DEFAULT_MODE)
    options = _parser().parse_args(arguments)
    options.action(options)


if __name__ == "__main__":
    main()
