"""Installs the peers, and drives them."""

import functools
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self

from bench.pictures import load
from bench.process import ROOT, Failure
from bench.timing import Timing


@functools.cache
def environment(name: str = "environment.yml") -> Path:
    """The folder of a conda environment, which is installed the first time."""
    script = 'source "$0" && conda_environment "$1"'
    files = ROOT / "tools/packages.sh", Path(__file__).with_name(name)
    return Path(subprocess.check_output(["bash", "-c", script, *files], text=True).strip())


class Peer:
    """A running peer with one scene loaded."""

    def __init__(self, name: str, scene: Path, size: int, *options: str) -> None:
        prefix = environment("ospray.yml") if name == "ospray" else environment()
        variables = dict(os.environ)
        if name == "mitsuba":
            variables["DRJIT_LIBLLVM_PATH"] = str(next(prefix.glob("lib/libLLVM*.so*")))
        self.name = name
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

    def call(self, method: str, *arguments: object) -> float:
        assert self.process.stdin and self.process.stdout
        print(json.dumps([method, *arguments], default=str), file=self.process.stdin, flush=True)
        if not (reply := self.process.stdout.readline()):
            raise Failure(f"{self.name} ended early")
        return float(reply)

    def render(self, samples: int, seed: int) -> Timing:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "picture.exr")
            seconds = self.call("render", samples, seed, file)
            return Timing(seconds, render_seconds=seconds, picture=load(file))
