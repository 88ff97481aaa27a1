"""Finds the setting with which a renderer is soonest within a given error."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

# Four steps to each doubling.
EFFORTS = sorted({(step << doublings) // 4 for step in (4, 5, 6, 7) for doublings in range(13)})
PATIENCE_SECONDS = 25


@dataclass(frozen=True)
class Trial:
    mode: str
    effort: int  # Usually the samples.
    error: float
    cost: float  # In seconds, by the clock or of the processors.
    shortfall: float = 1  # If it misses the goal, by what factor the cost would have to grow.


# Takes the mode and the effort.
Attempt = Callable[[str, int], Trial]


def predict(trials: list[Trial], goal: float) -> tuple[float, float]:
    """The effort that reaches the goal and its cost, by the secant through the last two trials."""
    last, order, cost_of_effort = trials[-1], 0.4, 0.0
    excess = max(last.error / goal, 0.1)
    if len(trials) > 1:
        before = trials[-2]
        gain = max(before.error / goal, 0.1) / excess
        order = min(max(math.log(gain) / math.log(last.effort / before.effort), 0.1), 1)
        cost_of_effort = (last.cost - before.cost) / (last.effort - before.effort)
    effort = last.effort * excess ** (1 / order)
    return effort, last.cost + cost_of_effort * (effort - last.effort)


def search_mode(attempt: Attempt, mode: str, goal: float, effort: int, limit: float) -> Trial:
    """The least effort that reaches the goal, or the last tried within the limit of cost."""
    trials: list[Trial] = []
    candidates, reached = EFFORTS, None
    while True:
        trials.append(trial := attempt(mode, effort))
        if trial.error <= goal:
            candidates, reached = [other for other in candidates if other < effort], trial
        else:
            candidates = [other for other in candidates if other > effort]
        wanted, cost = predict(trials, goal)
        # Over a few samples, fixed costs and rounding hide the trend.
        hopeless = trial.cost > limit or (effort >= 32 and cost > 2 * limit)
        if not candidates or (hopeless and not reached):
            return reached or replace(trial, shortfall=max(cost / trial.cost, 1))
        growth = 4 if reached else min(4, 1.25 * limit / trial.cost)
        wanted = min(max(wanted, effort / 4), effort * growth)
        effort = min((max(other / wanted, wanted / other), other) for other in candidates)[1]


def finalists(attempt: Attempt, modes: Iterable[str], goal: float) -> list[Trial]:
    """The cheapest trial that reaches the goal, and the next if that is close; or else the one
    that would reach it soonest. Each mode starts from the best so far, so the likeliest leads."""
    results: list[Trial] = []
    reached: list[Trial] = []
    effort, limit = 4, float(PATIENCE_SECONDS)
    for mode in modes:
        results.append(search_mode(attempt, mode, goal, effort, limit))
        reached = sorted((t for t in results if t.error <= goal), key=lambda t: t.cost)
        if reached:
            effort, limit = reached[0].effort, reached[0].cost
    close = [trial for trial in reached[:2] if trial.cost < 1.25 * reached[0].cost]
    return close or [min(results, key=lambda trial: trial.cost * trial.shortfall)]
