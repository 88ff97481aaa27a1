"""Installs the peers, and drives them."""

import functools
import json
import os
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Self

from bench.pictures import load
from bench.process import ROOT, Failure
from bench.timing import Timing

# What each peer may try: a quality of the denoiser, or "plain" for none. "unclamped" also turns off
# whatever the peer does by default that trades bias for noise, of which Mitsuba has nothing.
# On a processor, the denoiser's "balanced" quality gives the same picture as "high".
DENOISERS = ("high", "fast", "plain")
CLAMPED_OR_NOT = tuple(name + clamp for name in DENOISERS for clamp in ("", " unclamped"))
MODES = {"cycles": CLAMPED_OR_NOT, "mitsuba": DENOISERS, "ospray": CLAMPED_OR_NOT}
TRUE_MODE = "plain unclamped"


def recipe(peer: str) -> Path:
    return Path(__file__).with_name("ospray.yml" if peer == "ospray" else "environment.yml")


@functools.cache
def environment(name: str = "environment.yml") -> Path:
    """The folder of a conda environment, which is installed the first time."""
    script = 'source "$0" && conda_environment "$1"'
    files = ROOT / "tools/packages.sh", Path(__file__).with_name(name)
    return Path(subprocess.check_output(["bash", "-c", script, *files], text=True).strip())


class Peer:
    """A running peer with one scene loaded."""

    def __init__(self, name: str, scene: Path, size: int, *options: str) -> None:
        prefix = environment(recipe(name).name)
        variables = dict(os.environ)
        if name.startswith("mitsuba"):
            variables["DRJIT_LIBLLVM_PATH"] = str(next(prefix.glob("lib/libLLVM*.so*")))
        self.name, self.mode = name, "plain"
        self.warm: set[tuple[str, int]] = set()
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [prefix / "bin/python", "-P", "-m", "bench.peers", name, scene, str(size), *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=variables,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    @property
    def seconds_since_start(self) -> float:
        return time.perf_counter() - self.started

    def call(self, method: str, *arguments: object) -> Timing:
        assert self.process.stdin and self.process.stdout
        print(json.dumps([method, *arguments], default=str), file=self.process.stdin, flush=True)
        if not (reply := self.process.stdout.readline()):
            raise Failure(f"{self.name} ended early")
        seconds, cpu_seconds = map(float, reply.split())
        return Timing(seconds, render_seconds=seconds, cpu_seconds=cpu_seconds)

    def set_mode(self, mode: str) -> None:
        denoiser = mode.removesuffix(" unclamped")
        if mode != self.mode:
            self.call("configure", None if denoiser == "plain" else denoiser, mode == denoiser)
        self.mode = mode

    def warm_up(self, mode: str, samples: int) -> None:
        """Builds the BVH, the light tables and the kernels, which are not held against a peer.
        Mitsuba compiles a kernel for each count of samples, which matters in a short render."""
        need = (mode, samples if samples <= 64 else 1) if self.name == "mitsuba" else ("plain", 1)
        if need not in self.warm:
            self.render(need[1], 0, need[0])
        self.warm.add(need)

    def render(self, samples: int, seed: int, mode: str = "plain") -> Timing:
        self.set_mode(mode)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "picture.exr")
            return replace(self.call("render", samples, seed, file), picture=load(file))
