"""Prints a table of docs/performance.md as Markdown."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.peers.client import MODES
from bench.process import ROOT, Failure, Matprev
from bench.setup import Setup
from bench.tables import (
    batch,
    builds,
    defaults,
    diff,
    error,
    fit,
    frames,
    jobs,
    loading,
    look,
    shaders,
    viewer,
)

TABLES: dict[str, Callable[[Setup], None]] = {
    "frames": frames.frames_table,
    "turntable": frames.turntable_table,
    "mitsuba": error.mitsuba_table,
    "jobs": jobs.jobs_table,
    "loading": loading.loading_table,
    "glb": loading.glb_table,
    "shaders": shaders.shaders_table,
    "procedural": shaders.procedural_table,
    "batch": batch.batch_table,
    "watch": look.watch_table,
    "viewer": viewer.viewer_table,
    "flicker": look.flicker_table,
    "noise": look.noise_table,
    "diff": diff.diff_table,
    "fit": fit.fit_table,
    "recovery": fit.recovery_table,
}
TABLES_OF_TWO_BUILDS: dict[str, Callable[[Setup, Matprev], None]] = {
    "defaults": defaults.defaults_table,
    "library": defaults.library_table,
    "against": builds.compare_builds,
}


def parse_arguments() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--matprev", type=Path, help="the program (default: build the checkout)")
    shared.add_argument(
        "--scale", type=float, default=1, help="multiplies the pixels, triangles, frames and files"
    )
    shared.add_argument("--runs", type=int, help="how many times to repeat a timing")
    shared.add_argument("--only", nargs="+", default=[], metavar="TEXT", help="rows that hold this")
    shared.add_argument("--keep", type=Path, metavar="DIR", help="keep the inputs in a new folder")
    shared.add_argument(
        "--cache", type=Path, metavar="DIR", help="keep truths and peers' searches for later runs"
    )

    parser = argparse.ArgumentParser("tools/benchmark", description=__doc__)
    parser.set_defaults(scenes=[], peers=[], no_denoisers=False)
    tables = parser.add_subparsers(dest="table", required=True, metavar="TABLE")
    for name, table in TABLES.items():
        command = tables.add_parser(name, parents=[shared], help=table.__doc__)
        if name in ("frames", "turntable"):
            command.add_argument(
                "scenes", nargs="*", metavar="SCENE", help="the name of one, or a file like them"
            )
            command.add_argument(
                "--peers", nargs="*", choices=MODES, default=MODES, help="(default: all)"
            )
        if name == "frames":
            command.add_argument("--no-denoisers", action="store_true", help="on either side")
    for name, comparison in TABLES_OF_TWO_BUILDS.items():
        command = tables.add_parser(name, parents=[shared], help=comparison.__doc__)
        command.add_argument("other", type=Path, help="the matprev program to compare with")
    return parser.parse_args()


def build_checkout() -> Path:
    subprocess.run([ROOT / "tools/build", "matprev"], check=True)
    return Path(os.environ.get("MATPREV_BUILD_DIR", ROOT / "build"), "bin/matprev")


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as temporary:
        if options.keep:
            options.keep.mkdir(parents=True)
        if options.cache:
            options.cache.mkdir(parents=True, exist_ok=True)
        setup = Setup(
            matprev=Matprev((options.matprev or build_checkout()).resolve()),
            folder=Path(options.keep or temporary).resolve(),
            cache=options.cache or Path(temporary),
            scale=options.scale,
            runs=options.runs,
            only=tuple(options.only),
            scenes=tuple(options.scenes),
            peers=tuple(options.peers),
            denoisers=not options.no_denoisers,
        )
        if options.table in TABLES_OF_TWO_BUILDS:
            TABLES_OF_TWO_BUILDS[options.table](setup, Matprev(options.other.resolve()))
        else:
            TABLES[options.table](setup)


try:
    main()
except (Failure, OSError, subprocess.CalledProcessError) as failure:
    raise SystemExit(str(failure)) from None
