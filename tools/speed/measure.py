"""Measures one renderer, in a process of its own: the peers' libraries cannot share one.

measure.py RENDERER SCENE OUT clean LEVELS    writes the seconds and samples to that much noise
measure.py RENDERER SCENE OUT noise SAMPLES   writes the noise of one frame
measure.py PEER SCENE OUT turn SAMPLES        writes a turntable into the folder OUT

A peer's name may go on with its options, as in mitsuba:ldsampler.
"""

import importlib
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pictures import Pixels, levels_between, load, save
from scenes import Scene

SIZE, FRAMES, CLEAN_LEVELS, PATIENCE_SECONDS = 256, 36, 3.0, 4.0
Render = Callable[[int, int], tuple[Pixels, float]]


def matprev(*words: object) -> float:
    """Returns the seconds from decoded inputs to finished pixels."""
    command = [f"{os.environ['MATPREV_BIN']}/matprev", *map(str, words), "--quiet", "--json"]
    return float(json.loads(subprocess.check_output(command))["render_seconds"])


def matprev_image(scene: Path, size: int, samples: int, *more: object) -> tuple[Pixels, float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "out.exr")
        seconds = matprev("render", scene, "-o", file, "--size", size, "--samples", samples, *more)
        return load(file), seconds


def load_peer(name: str, scene: Scene) -> Any:
    module, *options = name.split(":")
    return importlib.import_module(f"with_{module}").Renderer(scene, SIZE, *options)


def timed(name: str, scene: Scene) -> Render:
    if name == "matprev":
        return lambda samples, seed: matprev_image(scene.file, SIZE, samples, "--seed", seed)
    peer = load_peer(name, scene)
    peer.render(1, 0)  # Builds the BVH and the light tables, which are not held against a peer.

    def render(samples: int, seed: int) -> tuple[Pixels, float]:
        start = time.perf_counter()
        return peer.render(samples, seed), time.perf_counter() - start

    return render


def noise_and_seconds(render: Render, samples: int) -> tuple[float, float]:
    (first, seconds), (second, again) = render(samples, 0), render(samples, 1)
    return levels_between(first, second) / math.sqrt(2), min(seconds, again)


def time_to_clean(render: Render, levels: float) -> dict[str, float]:
    """Goes up in samples, and interpolates on logarithmic axes. A slow renderer is extrapolated."""
    rungs: list[tuple[float, ...]] = []
    for samples in (4, 16, 64, 256, 1024, 4096):
        noise, seconds = noise_and_seconds(render, samples)
        rungs.append(tuple(map(math.log, (noise, seconds, samples))))
        if len(rungs) > 1 and (noise < levels or (samples >= 64 and seconds > PATIENCE_SECONDS)):
            break
    low, high = rungs[-2:]
    share = (math.log(levels) - low[0]) / (high[0] - low[0])
    _, seconds, count = (math.exp(a + share * (b - a)) for a, b in zip(low, high, strict=True))
    return {"seconds": seconds, "samples": count, "extrapolated": share > 1}


def turntable(name: str, scene: Scene, folder: Path, samples: int) -> None:
    peer = load_peer(name, scene)
    for frame in range(FRAMES):
        save(folder / f"{frame + 1:04}.png", peer.render(samples, 0))
        peer.turn(360 / FRAMES)


def main(name: str, file: str, out: str, task: str, amount: str) -> None:
    scene = Scene(Path(file))
    if task == "clean":
        Path(out).write_text(json.dumps(time_to_clean(timed(name, scene), float(amount))))
    elif task == "noise":
        noise, _ = noise_and_seconds(timed(name, scene), int(amount))
        Path(out).write_text(json.dumps({"noise": noise}))
    else:
        turntable(name, scene, Path(out), int(amount))


if __name__ == "__main__":
    main(*sys.argv[1:])
