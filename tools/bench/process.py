"""Runs and times programs."""

import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
Json = dict[str, Any]


class Failure(Exception):
    """A program did not do what a measurement needs."""


@dataclass
class Run:
    seconds: float
    peak_megabytes: float
    output: str

    @property
    def report(self) -> Json:
        return dict(json.loads(self.output))


def run(*words: object, statuses: tuple[int, ...] = (0,)) -> Run:
    """GNU time reads the peak, as Linux counts Python's own memory toward that of its child."""
    with tempfile.NamedTemporaryFile("r") as peak:
        command = ["time", "--quiet", "--format=%M", "--output", peak.name, *map(str, words)]
        start = time.perf_counter()
        process = subprocess.run(command, capture_output=True, text=True)
        seconds = time.perf_counter() - start
        if process.returncode not in statuses:
            raise Failure(f"{words[0]} failed: {process.stderr or process.stdout}")
        return Run(seconds, int(peak.read()) / 1024, process.stdout)


@dataclass(frozen=True)
class Matprev:
    program: Path

    def __call__(self, *words: object, statuses: tuple[int, ...] = (0,)) -> Run:
        return run(self.program, *words, "--quiet", "--json", statuses=statuses)

    @contextmanager
    def started(self, *words: object) -> Iterator[Iterator[str]]:
        """For commands that do not end by themselves. Yields the lines of stdout and stderr."""
        command = [str(word) for word in (self.program, *words)]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            assert process.stdout
            try:
                yield process.stdout
            finally:
                process.terminate()


def wait_for(lines: Iterator[str], start: str) -> str:
    passed = ""
    for line in lines:
        if line.startswith(start):
            return line
        passed += line
    raise Failure(f"matprev ended early: {passed}")
