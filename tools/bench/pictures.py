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


def decode_srgb(encoded: Pixels) -> Pixels:
    linear = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    return linear.astype(np.float32)


def save(file: Path, linear: Pixels) -> None:
    stored = displayed(linear).round().astype(np.uint8) if file.suffix == ".png" else linear
    store(file, stored)


def store(file: Path, values: NDArray[Any]) -> None:
    """Writes the values as they are."""
    image = oiio.ImageBuf(np.ascontiguousarray(values))
    image.specmod().attribute("DateTime", "2000:01:01 00:00:00")  # So that the bytes repeat.
    if not image.write(str(file)):
        raise OSError(image.geterror())


def rms(values: Pixels) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def averaged(image: Pixels, block: int) -> Pixels:
    """The means of whole squares of `block` pixels."""
    rows, columns = image.shape[0] // block, image.shape[1] // block
    squares = image[: rows * block, : columns * block].reshape(rows, block, columns, block, 3)
    return squares.mean(axis=(1, 3))


def levels_between(a: Pixels, b: Pixels, block: int = 1) -> float:
    """The RMS difference as displayed, after averaging squares of `block` pixels."""
    return rms(displayed(averaged(a, block)) - displayed(averaged(b, block)))


def noise_between(a: Pixels, b: Pixels) -> float:
    """The noise of each of two renders that differ only in their seed, in levels of 255."""
    return levels_between(a, b) / math.sqrt(2)
