"""How long a renderer takes to come down to a level of noise."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench.peers.client import Peer
from bench.process import Matprev
from bench.timing import Timing, fastest_render, noise, picture_job

CLEAN_LEVELS = 3.0
PATIENCE_SECONDS = 4.0

# Takes the samples and the seed.
Render = Callable[[int, int], Timing]


@dataclass
class Effort:
    seconds: float
    samples: float
    extrapolated: bool

    def __str__(self) -> str:
        return f"{'~' if self.extrapolated else ''}{self.seconds:.2f} s ({self.samples:.0f})"


def with_matprev(matprev: Matprev, scene: Path, size: int) -> Render:
    return lambda samples, seed: picture_job("", scene, size, samples).run(matprev, seed)


def with_peer(peer: Peer) -> Render:
    peer.render(1, 0)  # Builds the BVH and the light tables, which are not held against a peer.
    return peer.render


def noise_at(render: Render, samples: int) -> float:
    return noise([render(samples, 0), render(samples, 1)])


def effort_for(render: Render, levels: float, step: int = 4) -> Effort:
    """Goes up in samples, and interpolates on logarithmic axes. A slow renderer is extrapolated."""
    rungs: list[tuple[float, ...]] = []
    samples = 4
    while samples <= 4096:
        pair = [render(samples, 0), render(samples, 1)]
        reached, seconds = noise(pair), fastest_render(pair)
        rungs.append(tuple(map(math.log, (reached, seconds, samples))))
        if len(rungs) > 1 and (reached < levels or (samples >= 64 and seconds > PATIENCE_SECONDS)):
            break
        samples *= step
    low, high = rungs[-2:]
    share = (math.log(levels) - low[0]) / (high[0] - low[0])
    _, seconds, count = (math.exp(a + share * (b - a)) for a, b in zip(low, high, strict=True))
    return Effort(seconds, max(1, count), extrapolated=share > 1)
