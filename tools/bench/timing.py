"""One of matprev's own rows, in a form that any build can run."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.pictures import Pixels, load, noise_between
from bench.process import Matprev, Run

NO_DENOISER = ("--set", "render.denoise=false")
EXACT = ("--set", "render.exact=true")


@dataclass
class Timing:
    seconds: float
    peak_megabytes: float = 0
    render_seconds: float = 0  # From decoded inputs to finished pixels, where matprev reports it.
    picture: Pixels | None = None  # Kept for the rows that are judged by their error.
    cpu_seconds: float = 0  # Of a peer.

    @classmethod
    def of(cls, run: Run, picture: Pixels | None = None) -> "Timing":
        return cls(run.seconds, run.peak_megabytes, run.report.get("render_seconds", 0), picture)


@dataclass
class Job:
    label: str
    run: Callable[[Matprev, int], Timing]  # The number is a seed, for jobs that keep a picture.

    def repeat(self, matprev: Matprev, runs: int) -> list[Timing]:
        return [self.run(matprev, index % 2) for index in range(runs)]


def command_job(label: str, *words: object, output: str | None = "####.png") -> Job:
    """Runs matprev with these arguments, and an output in an empty folder."""

    def run(matprev: Matprev, _seed: int) -> Timing:
        with tempfile.TemporaryDirectory() as folder:
            return Timing.of(matprev(*words, *(("-o", Path(folder, output)) if output else ())))

    return Job(label, run)


def render_picture(matprev: Matprev, source: Path, *options: object) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "picture.exr")
        return Timing.of(matprev("render", source, "-o", file, *options), load(file))


def picture_job(label: str, source: Path, size: int, samples: int, *options: object) -> Job:
    """Renders without the denoiser, and keeps the picture."""

    def run(matprev: Matprev, seed: int) -> Timing:
        settings = ("--size", size, "--samples", samples, "--seed", seed, *NO_DENOISER)
        return render_picture(matprev, source, *settings, *options)

    return Job(label, run)


def picture(timing: Timing) -> Pixels:
    assert timing.picture is not None
    return timing.picture


def fastest(timings: Sequence[Timing]) -> Timing:
    return min(timings, key=lambda timing: timing.seconds)


def fastest_render(timings: Sequence[Timing]) -> float:
    return min(timing.render_seconds for timing in timings)


def noise(timings: Sequence[Timing]) -> float:
    return noise_between(picture(timings[0]), picture(timings[1]))


def cost_at_equal_noise(timings: Sequence[Timing]) -> float:
    """Time x variance, the inverse of Monte Carlo efficiency. Only its ratios mean anything."""
    return fastest_render(timings) * noise(timings) ** 2
