"""Whole processes, for each kind of model, light and shading."""

import json
import math
from collections.abc import Iterator

from bench.markdown import heading, row
from bench.process import ROOT, Json
from bench.setup import Setup
from bench.timing import Job, command_job, fastest

CLASSIC = ("half_lambert", "vertex_phong", "glazed_tiles")
OPENPBR = ("plastic", "gold", "car_paint", "velvet", "glass", "wax")


def spiral(count: int, item: Json, height: float) -> str:
    """A JSON list of copies of the item, spread evenly over a disc."""
    polar = ((1.4 * math.sqrt(i), 2.4 * i) for i in range(1, count + 1))
    return json.dumps(
        [item | {"position": [r * math.cos(a), height, r * math.sin(a)]} for r, a in polar]
    )


def whole_jobs(setup: Setup) -> Iterator[Job]:
    def job(name: str, detail: str, *options: object, command: str = "render") -> Job:
        size = () if "--size" in options else ("--size", setup.side(512))
        return command_job(name + detail, command, ROOT / f"materials/{name}.json", *size, *options)

    for name in CLASSIC + OPENPBR:
        yield job(name, "")
    yield job("half_lambert", " on one thread", "--threads", 1)
    yield job("half_lambert", " on the sphere", "--shape", "sphere")
    yield job("half_lambert", ", forward shading", "--set", "render.shading=forward")
    frames = setup.count(36)
    for detail, threads in (("", ()), (" on one thread", ("--threads", 1))):
        options = ("--frames", frames, *threads)
        yield job("half_lambert", f", {frames} frames{detail}", *options, command="turntable")
    size = f"{setup.side(3840)}x{setup.side(2160)}"
    yield job("half_lambert", f", {size}", "--size", size)
    for kind in ("point", "spot", "rect"):
        lights = spiral(100, {"type": kind}, 6)
        yield job("plastic", f" under 100 {kind} lights", "--set", f"lights={lights}")
    for count in (40, 400):
        balls = spiral(count, {"shape": "ball"}, 0)
        yield job("plastic", f", {count} shader balls", "--set", f"objects={balls}")


def print_jobs(setup: Setup, title: str, jobs: Iterator[Job], usual_runs: int) -> None:
    heading(title, "Seconds", "Peak memory, MB")
    for job in setup.chosen(jobs):
        best = fastest(job.repeat(setup.matprev, setup.runs or usual_runs))
        row(job.label, best.seconds, round(best.peak_megabytes))


def jobs_table(setup: Setup) -> None:
    """whole processes, for each kind of model, light and shading"""
    print_jobs(setup, "Job", whole_jobs(setup), usual_runs=1)
