"""Reads, writes and compares linear images."""

import math
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.float32]


def load(file: Path) -> Pixels:
    source = oiio.ImageInput.open(str(file))
    if source is None:
        raise OSError(oiio.geterror())
    pixels: Pixels = source.read_image(0, 3, "float")
    source.close()
    return pixels


def displayed(linear: Pixels) -> Pixels:
    """sRGB, in levels of 255."""
    x = np.clip(linear, 0, 1)
    encoded = np.where(x > 0.0031308, 1.055 * x ** (1 / 2.4) - 0.055, 12.92 * x)
    return (255 * encoded).astype(np.float32)


def save(file: Path, linear: Pixels) -> None:
    stored = displayed(linear).round().astype(np.uint8) if file.suffix == ".png" else linear
    store(file, stored)


def store(file: Path, values: NDArray[Any]) -> None:
    """Writes the values as they are."""
    image = oiio.ImageBuf(np.ascontiguousarray(values))
    if not image.write(str(file)):
        raise OSError(image.geterror())


def rms(values: Pixels) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def levels_between(a: Pixels, b: Pixels, block: int = 1) -> float:
    """The RMS difference as displayed, after averaging squares of `block` pixels."""
    shape = (a.shape[0] // block, block, a.shape[1] // block, block, 3)
    first, second = (displayed(image.reshape(shape).mean(axis=(1, 3))) for image in (a, b))
    return rms(first - second)


def noise_between(a: Pixels, b: Pixels) -> float:
    """The noise of each of two renders that differ only in their seed, in levels of 255."""
    return levels_between(a, b) / math.sqrt(2)
