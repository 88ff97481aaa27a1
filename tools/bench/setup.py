"""What every table is given."""

import hashlib
import json
import math
import os
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.process import Json, Matprev
from bench.timing import Job


@dataclass(frozen=True)
class Setup:
    matprev: Matprev
    folder: Path
    cache: Path
    scale: float
    runs: int | None
    only: tuple[str, ...]
    scenes: tuple[str, ...]
    peers: tuple[str, ...]
    denoisers: bool

    def count(self, full: int) -> int:
        return max(1, round(full * self.scale))

    def side(self, full: int) -> int:
        """The side of an image or a grid whose area is scaled. A multiple of 4, for averaging."""
        return 4 * max(2, round(full * math.sqrt(self.scale) / 4))

    def wants(self, label: str) -> bool:
        return not self.only or any(text in label for text in self.only)

    def chosen(self, jobs: Iterable[Job]) -> Iterable[Job]:
        return (job for job in jobs if self.wants(job.label))

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def cached(self, key: str, compute: Callable[[], NDArray[Any]]) -> NDArray[Any]:
        file = self.cache / f"{hashlib.sha256(key.encode()).hexdigest()}.npy"
        if not file.exists():
            partial = file.with_suffix(f".{os.getpid()}.npy")
            np.save(partial, compute())
            partial.replace(file)
        return np.asarray(np.load(file))

    def write(self, name: str, content: str | Json) -> Path:
        file = self.folder / name
        file.write_text(content if isinstance(content, str) else json.dumps(content))
        return file
