"""The aids to look development: the watch, the denoiser and the noise target."""

import math
import statistics
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.markdown import heading, row
from bench.pictures import Pixels, displayed, load, rms
from bench.process import ROOT, Json, Matprev, wait_for
from bench.setup import Setup
from bench.timing import NO_DENOISER, Job, Timing

MATERIALS: dict[str, Json] = {
    "Glazed tiles": {"extends": str(ROOT / "materials/glazed_tiles.json")},
    "Rough metal": {"model": "openpbr", "base_metalness": 1, "base_color": [0.9, 0.6, 0.4]},
    "Glass": {"model": "openpbr", "transmission_weight": 1, "specular_roughness": 0.05},
}
SIZE = 96


def materials(setup: Setup) -> Iterator[Path]:
    return (setup.write(f"{name}.json", MATERIALS[name]) for name in filter(setup.wants, MATERIALS))


def watch_delays(matprev: Matprev, material: Path, size: int, saves: int) -> list[list[float]]:
    """The seconds from each save until the first picture is in place, and until the last is."""
    output, firsts, lasts = material.with_suffix(".png"), [], []
    with matprev.started("render", material, "--watch", "--size", size, "-o", output) as lines:
        wait_for(lines, "rendered")
        for _ in range(saves):
            saved = time.perf_counter()
            material.write_text(material.read_text())
            wait_for(lines, "drafted")
            firsts.append(time.perf_counter() - saved)
            wait_for(lines, "rendered")
            lasts.append(time.perf_counter() - saved)
    return [firsts, lasts]


def watch_jobs(setup: Setup) -> Iterator[Job]:
    def job(material: Path) -> Job:
        def run(matprev: Matprev, _seed: int) -> Timing:
            _, [last] = watch_delays(matprev, material, setup.side(512), saves=1)
            return Timing(last)

        return Job(f"{material.stem}, from a save to the last picture", run)

    return map(job, materials(setup))


def watch_table(setup: Setup) -> None:
    """the delay of --watch"""
    heading("Material", "First picture, s", "Worst, s", "Last picture, s")
    for material in materials(setup):
        firsts, lasts = watch_delays(setup.matprev, material, setup.side(512), setup.runs or 9)
        row(material.stem, statistics.median(firsts), max(firsts), statistics.median(lasts))


def levels(setup: Setup, *words: object) -> tuple[Pixels, Json]:
    """Runs a rendering command, and returns its frames as displayed and its report."""
    output = ("--size", setup.side(SIZE), "-o", setup.new_folder() / "##.exr")
    report = setup.matprev(*words, *output).report
    return displayed(np.stack([load(Path(file)) for file in report["files"]])), report


def flicker_table(setup: Setup) -> None:
    """error and flicker in a turntable, with each denoiser and without"""
    efforts: dict[str, tuple[object, ...]] = {
        "Default": (),
        "16 samples": ("--samples", 16),
        "16 samples, `--denoise`": ("--samples", 16, "--denoise"),
    }
    heading("Material", "Effort", "Error", "Flicker")
    for material in materials(setup):
        turn = ("turntable", material, "--frames", 120, "--range", "1-3")
        truth, _ = levels(setup, *turn, "--samples", 1024, "--seed", 1, *NO_DENOISER)
        for effort, options in efforts.items():
            error = levels(setup, *turn, *options)[0] - truth
            row(material.stem, effort, rms(error), rms(np.diff(error, axis=0)) / math.sqrt(2))


def noise_table(setup: Setup) -> None:
    """the noise that --noise reports, against that between two seeds"""
    heading("Material", "Target", "Samples", "Noise reported", "Noise between two seeds")
    for material in materials(setup):
        for target in (4, 2):
            words = ("render", material, "--noise", target, *NO_DENOISER)
            (a, report), (b, _) = (levels(setup, *words, "--seed", seed) for seed in (0, 1))
            row(
                material.stem, target, report["samples"], report["noise"], rms(a - b) / math.sqrt(2)
            )
