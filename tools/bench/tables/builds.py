"""Two builds of matprev against each other, on all of its own rows."""

import statistics
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from bench.markdown import heading, row
from bench.process import Failure, Matprev
from bench.setup import Setup
from bench.tables import batch, diff, frames, jobs, loading, look, shaders, viewer
from bench.timing import Job, Timing, cost_at_equal_noise, fastest, fastest_render

SLOWER = 1.05

# Each table's rows, and the scale at which most of them take a few tenths of a second.
SOURCES: dict[str, tuple[Callable[[Setup], Iterator[Job]], float]] = {
    "frames": (frames.frames_jobs, 1),
    "turntable": (frames.turntable_jobs, 1 / 4),
    "jobs": (jobs.whole_jobs, 1 / 8),
    "loading": (loading.loading_jobs, 1 / 25),
    "glb": (loading.glb_jobs, 1 / 16),
    "shaders": (shaders.shader_jobs, 1 / 8),
    "procedural": (shaders.procedural_jobs, 1 / 8),
    "batch": (batch.batch_jobs, 1 / 16),
    "watch": (look.watch_jobs, 1 / 16),
    "viewer": (viewer.viewer_jobs, 1 / 4),
    "diff": (diff.diff_jobs, 1 / 4),
}


class OtherBuildFailure(Failure):
    """It may be too old for the job, which is no fault of this build."""


@dataclass
class Comparison:
    job: Job
    other: list[Timing] = field(default_factory=list)
    this: list[Timing] = field(default_factory=list)

    def add_round(self, other: Matprev, this: Matprev) -> None:
        """The builds take turns to go first, so that neither always finds the caches warm."""
        seed = len(self.this) % 2
        turns = [(this, self.this), (other, self.other)]
        for matprev, timings in reversed(turns) if seed else turns:
            try:
                timings.append(self.job.run(matprev, seed))
            except Failure as failure:
                raise (failure if timings is self.this else OtherBuildFailure(failure)) from None

    def ratios(self) -> list[float | None]:
        """This build over the other: the whole process, its rendering, and that at equal noise."""
        measures: list[tuple[Callable[[list[Timing]], float], bool]] = [
            (lambda timings: fastest(timings).seconds, True),
            (fastest_render, self.other[0].render_seconds > 0),
            (cost_at_equal_noise, self.other[0].picture is not None),
        ]
        return [cost(self.this) / cost(self.other) if known else None for cost, known in measures]

    def spread(self) -> float:
        """How far the median run is above the best, in the build where that is further."""
        seconds = ([timing.seconds for timing in build] for build in (self.other, self.this))
        return max(statistics.median(runs) / min(runs) - 1 for runs in seconds)


def chosen_jobs(setup: Setup, table: str) -> list[Job]:
    """--only takes a table's name, or that and some of a row's text, as in jobs:glass."""
    wanted = (text.partition(":") for text in setup.only)
    texts = tuple(text.strip() for name, _, text in wanted if name == table)
    if setup.only and not texts:
        return []
    source, scale = SOURCES[table]
    own = replace(setup, scale=scale * setup.scale, folder=setup.new_folder(), only=texts)
    return [replace(job, label=f"{table}: {job.label}") for job in own.chosen(source(own))]


def measure(setup: Setup, other: Matprev) -> tuple[list[Comparison], dict[str, Failure]]:
    """Also returns why rows were left out."""
    rows, left_out = [], {}
    for table in SOURCES:
        try:
            rows += [Comparison(job) for job in chosen_jobs(setup, table)]
        except Failure as failure:
            left_out[table] = failure
    # A round goes through every row, so that a busy spell spoils only one run of each.
    rounds = max(2, setup.runs or 6)
    for index in range(rounds):
        print(f"Round {index + 1} of {rounds}, of {len(rows)} rows", file=sys.stderr)
        for comparison in rows:
            try:
                comparison.add_round(other, setup.matprev)
            except Failure as failure:
                left_out[comparison.job.label] = failure
        rows = [comparison for comparison in rows if comparison.job.label not in left_out]
    return rows, left_out


def compare_builds(setup: Setup, other: Matprev) -> None:
    """this build against another, on smaller versions of all of matprev's own rows"""
    rows, left_out = measure(setup, other)
    heading("Row", "Other, s", "This, s", "Spread", "Process", "Rendering", "At equal noise")
    slower = []
    for comparison in rows:
        whole, rendering, at_equal_noise = ratios = comparison.ratios()
        if max(whole or 0, at_equal_noise or rendering or 0) > SLOWER:
            slower.append(comparison.job.label)
        row(
            comparison.job.label,
            f"{fastest(comparison.other).seconds:.3f}",
            f"{fastest(comparison.this).seconds:.3f}",
            f"{comparison.spread():.0%}",
            *(f"{ratio:.2f}x" if ratio else "" for ratio in ratios),
        )
    for label, failure in left_out.items():
        print(f"\nLeft out: {label}\n  {str(failure).splitlines()[0]}")
    if not rows:
        raise Failure(f"Nothing was compared. The tables are {', '.join(SOURCES)}.")
    verdict = f"\n{len(slower)} of {len(rows)} rows are over {SLOWER - 1:.0%} slower."
    print(verdict, *slower, sep="\n  ")
    if slower or not all(isinstance(one, OtherBuildFailure) for one in left_out.values()):
        raise SystemExit(1)
