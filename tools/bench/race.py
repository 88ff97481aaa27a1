"""The time until each renderer has a picture close to its own truth, by any means that it has."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.peers.client import MODES, TRUE_MODE, Peer, recipe
from bench.peers.scene import Scene
from bench.pictures import Pixels
from bench.search import Trial, finalists
from bench.setup import Setup
from bench.timing import EXACT, NO_DENOISER, Timing, picture, picture_job, render_picture
from bench.truth import find_truth, goal_for, matprev_truth


def error_goal(effort: int) -> tuple[str, str]:
    """The options for an effort of matprev's, which counts from 1 and goes as the samples do."""
    return "--error", f"{5 / math.sqrt(effort + 1):.2f}"


@dataclass
class Result:
    trial: Trial
    measured_seconds: float
    reached: bool
    setting: str

    @property
    def seconds(self) -> float:
        """Extrapolated, if the goal was not reached."""
        return self.measured_seconds * self.trial.shortfall

    def __str__(self) -> str:
        if self.reached:
            return f"{self.seconds:.3f} s ({self.setting})"
        got = f"{self.trial.error:.1f} levels in {self.measured_seconds:.1f} s"
        return f"~{self.seconds:.0f} s ({self.setting}: {got})"


def soonest(
    setup: Setup, trials: list[Trial], render: Callable[[str, int], Timing]
) -> tuple[Trial, float]:
    """Times the trials afresh. A long render is steady enough to be timed once."""

    def seconds(trial: Trial) -> float:
        runs = setup.runs or (3 if trial.cost < 3 else 1)
        return min(render(trial.mode, trial.effort).render_seconds for _ in range(runs))

    return min(((trial, seconds(trial)) for trial in trials), key=lambda pair: pair[1])


def race_matprev(setup: Setup, scene: Path, size: int) -> Result:
    def exact(samples: int, seed: int) -> Pixels:
        return picture(picture_job("", scene, size, samples, *EXACT).run(setup.matprev, seed))

    def options(mode: str, effort: int) -> tuple[object, ...]:
        amount = ("--samples", effort) if mode == "samples" else error_goal(effort)
        return amount if setup.denoisers else (*amount, *NO_DENOISER)

    def render(mode: str, effort: int) -> Timing:
        return render_picture(setup.matprev, scene, "--size", size, *options(mode, effort))

    def attempt(mode: str, effort: int) -> Trial:
        timing = render(mode, effort)
        return Trial(mode, effort, truth.error(picture(timing)), timing.render_seconds)

    goal = goal_for(Scene(scene).has_glass)
    truth = matprev_truth(setup, exact, goal)
    modes = ["error"] if setup.denoisers else ["error", "samples"]
    trial, seconds = soonest(setup, finalists(attempt, modes, goal), render)
    setting = f"{trial.mode} {options(trial.mode, trial.effort)[1]}"
    return Result(trial, seconds, trial.error <= goal, setting)


def race_peer(setup: Setup, name: str, scene: Path, size: int) -> Result:
    """The truth and the search are cached, and the time is not. The search goes by processor
    time, so it can be run ahead on a busy machine."""

    def exact(samples: int, seed: int) -> Pixels:
        return picture(peer.render(samples, seed, TRUE_MODE))

    def render(mode: str, samples: int) -> Timing:
        peer.warm_up(mode, samples)
        return peer.render(samples, 0, mode)

    def attempt(mode: str, samples: int) -> Trial:
        def measure() -> NDArray[np.float64]:
            timing = render(mode, samples)
            return np.array([truth.error(picture(timing)), timing.cpu_seconds])

        return Trial(mode, samples, *setup.cached(f"{key} {mode} {samples}", measure))

    content = Scene(scene)
    goal = goal_for(content.has_glass)
    key = (
        f"{name} {size} {content.digest()} {hashlib.sha256(recipe(name).read_bytes()).hexdigest()}"
    )
    modes = [mode for mode in MODES[name] if setup.denoisers or mode.startswith("plain")]
    with Peer(name, scene, size) as peer:
        truth = find_truth(setup, key, exact, goal)
        trial, seconds = soonest(setup, finalists(attempt, modes, goal), render)
    return Result(trial, seconds, trial.error <= goal, f"{trial.mode}, {trial.effort}")
