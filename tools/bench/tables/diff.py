"""`matprev diff`, beside NVIDIA's flip-evaluator and OpenImageIO's idiff."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from bench.markdown import heading, row
from bench.peers.client import environment
from bench.process import ROOT, Failure, Matprev, Run, run
from bench.setup import Setup
from bench.timing import Job, Timing


def comparisons(setup: Setup) -> Iterator[tuple[str, Path, Path]]:
    """Each metric, with two renders in each format."""
    scene = ("render", ROOT / "scenes/sphere.json", "--samples", 16)
    size = ("--size", f"{setup.side(1920)}x{setup.side(1080)}")
    changes = {"a": (), "b": ("--seed", 1, "--set", "objects.0.material.gloss=60")}
    for name, change in changes.items():
        outputs = (f"--output={setup.folder / name}.{suffix}" for suffix in ("png", "exr"))
        setup.matprev(*scene, *size, *change, *outputs)
    for suffix, metric in itertools.product(("png", "exr"), ("flip", "max")):
        yield metric, setup.folder / f"a.{suffix}", setup.folder / f"b.{suffix}"


def matprev_diff(matprev: Matprev, metric: str, a: Path, b: Path) -> Run:
    return matprev("diff", a, b, "--metric", metric, statuses=(0, 1))


def diff_jobs(setup: Setup) -> Iterator[Job]:
    def job(metric: str, a: Path, b: Path) -> Job:
        return Job(
            f"{metric}, {a.suffix[1:]}",
            lambda matprev, _seed: Timing.of(matprev_diff(matprev, metric, a, b)),
        )

    return itertools.starmap(job, comparisons(setup))


def peer_diff(metric: str, a: Path, b: Path) -> tuple[float, str, float]:
    """The peer's seconds, its name and its value."""
    if metric == "flip":
        name, before_value = "flip-evaluator", "Mean: "
        no_maps = ("--no-error-map", "--no-exposure-map")
        result = run(environment() / "bin/flip", "-r", a, "-t", b, *no_maps)
    else:
        # The idiff in bin/ is a Python wrapper, whose start-up should not count against it.
        name, before_value = "idiff", "Max error  = "
        idiff = next(environment().glob("lib/python*/site-packages/OpenImageIO/bin/idiff"))
        result = run(idiff, a, b, statuses=(0, 1, 2))
    if not (value := re.search(f"{before_value}([0-9.]+)", result.output)):
        raise Failure(f"{name} printed no result: {result.output}")
    return result.seconds, name, float(value[1])


def diff_table(setup: Setup) -> None:
    """`matprev diff`, beside flip-evaluator and idiff"""
    heading(
        "Metric", "Files", "matprev, ms", "Peer, ms", "Ratio", "matprev's value", "Peer's value"
    )
    runs = range(setup.runs or 5)
    for metric, a, b in comparisons(setup):
        ours = min(
            (matprev_diff(setup.matprev, metric, a, b) for _ in runs), key=lambda r: r.seconds
        )
        seconds, peer, value = min(peer_diff(metric, a, b) for _ in runs)
        row(
            metric,
            a.suffix[1:],
            round(1000 * ours.seconds),
            f"{peer}: {1000 * seconds:.0f}",
            f"{seconds / ours.seconds:.1f}x",
            f"{ours.report['value']:.5f}",
            f"{value:.5f}",
        )
