"""A picture's distance from the converged one, noise and bias together."""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bench.pictures import Pixels, averaged, displayed, noise_between
from bench.setup import Setup

FEWEST_SAMPLES, MOST_SAMPLES = 64, 512
# Far apart, as OSPRay's seeds are stretches of one sequence, whose neighbours are correlated.
SEEDS = 101, 166

# Renders without any bias. Takes the samples and the seed.
Exact = Callable[[int, int], Pixels]


@dataclass
class Truth:
    """Two independent renders a and b, whose noise cancels: E[(p - a)(p - b)] = (p - truth)^2."""

    halves: Pixels

    def squared_error(self, picture: Pixels, block: int) -> Pixels:
        p, a, b = (displayed(averaged(image, block)) for image in (picture, *self.halves))
        return (p - a) * (p - b)

    def error(self, picture: Pixels) -> float:
        """RMS, in levels."""
        return math.sqrt(max(self.squared_error(picture, 1).mean(), 0))

    def worst_patch(self, picture: Pixels) -> float:
        """The same in the worst 32x32 square, after averaging 4x4 pixels. Blotches show here."""
        squares = self.squared_error(picture, 4)
        return math.sqrt(max(averaged(squares, min(8, len(squares))).mean(-1).max(), 0))


def goal_for(is_glass: bool) -> float:
    """The error of a clean picture, in levels."""
    return 3 if is_glass else 2


def find_truth(setup: Setup, key: str, exact: Exact, goal: float) -> Truth:
    """For errors near `goal`. The halves may be noisier than that, but not much: the curve of
    the display turns noise into bias, which does not cancel."""

    def halves(samples: int) -> Pixels:
        return np.stack([exact(samples, seed) for seed in SEEDS])

    def clean_halves() -> Pixels:
        first = halves(FEWEST_SAMPLES)
        doublings = round(2 * math.log2(max(noise_between(*first) / (1.5 * goal), 1)))
        return halves(min(FEWEST_SAMPLES << doublings, MOST_SAMPLES)) if doublings else first

    return Truth(setup.cached(f"{key} truth for {goal}", clean_halves))


def matprev_truth(setup: Setup, exact: Exact, goal: float) -> Truth:
    """One exact sample stands for the scene and the build, so no change to either goes unseen."""
    return find_truth(setup, hashlib.sha256(exact(1, 0).tobytes()).hexdigest(), exact, goal)
