"""Meshes and images, made from formulas."""

import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.pictures import Pixels, store
from bench.process import Json


@dataclass
class Mesh:
    triangles: NDArray[Any]
    positions: NDArray[Any]
    normals: NDArray[Any] | None = None
    uvs: NDArray[Any] | None = None


def grid_triangles(corners: NDArray[Any]) -> NDArray[Any]:
    """Two triangles for each cell of a grid of vertex indices."""
    a, b, c, d = corners[:-1, :-1], corners[:-1, 1:], corners[1:, 1:], corners[1:, :-1]
    return np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def knot(along: int, around: int, with_uvs: bool = False) -> Mesh:
    """A tube about a (2, 5) torus knot that rests on y = 0, in 2 * along * around triangles."""
    t = np.linspace(0, 2 * np.pi, along, endpoint=False)[:, None, None]
    ring = 0.68 + 0.24 * np.cos(5 * t)
    spine = np.concatenate([ring * np.cos(2 * t), ring * np.sin(2 * t), 0.32 * np.sin(5 * t)], -1)
    ahead = np.roll(spine, -1, 0) - np.roll(spine, 1, 0)
    side = np.cross(ahead, [0, 0, 1])
    side, up = (
        v / np.linalg.norm(v, axis=-1, keepdims=True) for v in (side, np.cross(ahead, side))
    )
    angle = np.linspace(0, 2 * np.pi, around, endpoint=False)[None, :, None]
    normals = (side * np.cos(angle) + up * np.sin(angle)).reshape(-1, 3)
    positions = spine.repeat(around, 1).reshape(-1, 3) + 0.15 * normals
    positions[:, 1] -= positions[:, 1].min()

    closed = np.pad(np.arange(along * around).reshape(along, around), (0, 1), "wrap")
    if not with_uvs:
        return Mesh(grid_triangles(closed), positions, normals)
    # The vertices on a seam are there twice, once for each end of the texture.
    uvs = np.stack(np.mgrid[: along + 1, : around + 1], -1).reshape(-1, 2) / [along, around]
    triangles = grid_triangles(np.arange(closed.size).reshape(closed.shape))
    return Mesh(triangles, positions[closed.ravel()], normals[closed.ravel()], uvs)


def goblet(along: int, around: int) -> Mesh:
    """A closed solid of revolution, 2 high, with a thick foot and bowl and a thin stem and rim."""
    outside = [(0, 0), (0.6, 0), (0.7, 0), (0.7, 0.15), (0.15, 0.25), (0.13, 0.6), (0.8, 0.8)]
    rim_and_inside = [(0.85, 1.5), (0.72, 2), (0.64, 2), (0.75, 1.5), (0.5, 1.15), (0, 1.15)]
    corners = np.array(outside + rim_and_inside, float)
    for _ in range(4):  # Chaikin's corner cutting, which keeps the two ends on the axis.
        cut = np.stack([3 * corners[:-1] + corners[1:], corners[:-1] + 3 * corners[1:]], 1) / 4
        corners = np.concatenate([corners[:1], cut.reshape(-1, 2), corners[-1:]])
    length = np.r_[0, np.linalg.norm(np.diff(corners, axis=0), axis=1).cumsum()]
    v, u = np.mgrid[: along + 1, : around + 1] / np.array([along, around])[:, None, None]
    radius, height = (np.interp(v * length[-1], length, column) for column in corners.T)
    outward, upward = np.gradient(height, axis=0), -np.gradient(radius, axis=0)
    sine, cosine = np.sin(2 * np.pi * (u % 1)), np.cos(2 * np.pi * (u % 1))
    normals = np.stack([outward * sine, upward, outward * cosine], -1).reshape(-1, 3)
    triangles = grid_triangles(np.arange(u.size).reshape(u.shape))
    # Of a cell that touches the axis, one triangle has no area.
    flat = np.r_[0 : 2 * around : 2, -1 : -2 * around : -2]
    return Mesh(
        np.delete(triangles, flat, axis=0),
        positions=np.stack([radius * sine, height + 0.001, radius * cosine], -1).reshape(-1, 3),
        normals=normals / np.linalg.norm(normals, axis=-1, keepdims=True),
        uvs=np.stack([u, v], -1).reshape(-1, 2),
    )


def terrain(side: int) -> Mesh:
    """A rippled square, in 2 * side * side triangles."""
    u, v = np.mgrid[: side + 1, : side + 1].reshape(2, -1) / side
    return Mesh(
        grid_triangles(np.arange(u.size).reshape(side + 1, side + 1)),
        positions=np.stack([u, np.sin(40 * u * v) / 20, v], -1),
        normals=np.stack([u, np.ones_like(u), v], -1),
        uvs=np.stack([u, v], -1),
    )


def write_obj(file: Path, mesh: Mesh) -> None:
    corner = "%d" if mesh.normals is None else "%d//%d" if mesh.uvs is None else "%d/%d/%d"
    sections = {
        "v %.6f %.6f %.6f\n": mesh.positions,
        "vt %.6f %.6f\n": mesh.uvs,
        "vn %.4f %.4f %.4f\n": mesh.normals,
        f"f {corner} {corner} {corner}\n": (mesh.triangles + 1).repeat(corner.count("%"), 1),
    }
    with file.open("w") as out:
        for line, rows in sections.items():
            # Formatting a block at a time is several times as fast as numpy.savetxt.
            for block in [] if rows is None else np.array_split(rows, 1 + len(rows) // 65536):
                out.write(line * len(block) % tuple(block.ravel().tolist()))


def write_glb(file: Path, mesh: Mesh, map_size: int) -> None:
    """One mesh, with PNG maps of colour, of roughness and metalness, and of normals. The maps
    are also left beside the file."""
    attributes = {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs}
    arrays = [np.asarray(values, "<f4") for values in attributes.values()]
    unsigned_int, single_float = 5125, 5126
    accessors: list[Json] = [
        {"componentType": single_float, "type": f"VEC{array.shape[1]}", "count": len(array)}
        | {"min": array.min(0).tolist(), "max": array.max(0).tolist()}
        for array in arrays
    ]
    arrays.append(mesh.triangles.astype("<u4"))
    accessors.append({"componentType": unsigned_int, "type": "SCALAR", "count": arrays[-1].size})
    parts = [array.tobytes() for array in arrays]

    for role, light, dark in [
        ("color", [220, 200, 170], [150, 60, 50]),
        ("surface", [250, 60, 0], [250, 130, 250]),
        ("normal", [140, 128, 250], [116, 128, 250]),
    ]:
        png = file.with_suffix(f".{role}.png")
        # Grain makes the map compress as poorly as a scanned one.
        grain = np.random.default_rng(0).integers(0, 6, (map_size, map_size, 3), np.uint8)
        store(png, paint_checks(map_size, light, dark).astype(np.uint8) + grain)
        parts.append(png.read_bytes())

    binary, views = b"", []
    for part in parts:
        views.append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(part)})
        binary += part + bytes(-len(part) % 4)
    primitive = {"attributes": {name: i for i, name in enumerate(attributes)}, "indices": 3}
    maps = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive | {"material": 0}]}],
        "materials": [{"pbrMetallicRoughness": maps, "normalTexture": {"index": 2}}],
        "textures": [{"source": i} for i in range(3)],
        "images": [{"bufferView": len(arrays) + i, "mimeType": "image/png"} for i in range(3)],
        "accessors": [accessor | {"bufferView": i} for i, accessor in enumerate(accessors)],
        "bufferViews": views,
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document).encode()
    chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": binary}
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks.items())
    file.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)


def paint_checks(size: int, light: Sequence[float], dark: Sequence[float]) -> Pixels:
    """16 by 16 squares."""
    y, x = np.ogrid[:size, :size]
    checks = ((16 * x // size + 16 * y // size) % 2)[..., None]
    return np.where(checks, np.array(light, np.float32), np.array(dark, np.float32))


def paint_wavy_checks(size: int) -> Pixels:
    y, x = np.ogrid[:size, :size]
    waves = 0.85 + 0.15 * np.sin(x / 3 + 4 * np.sin(y / 40))[..., None]
    return np.asarray(paint_checks(size, [0.7, 0.6, 0.4], [0.3, 0.05, 0.03]) * waves, np.float32)


def paint_sky(base: list[float], lamps: list[tuple[float, float, float, list[float]]]) -> Pixels:
    """A mottled dome with round lamps: azimuth, elevation and radius in degrees, and radiance."""
    polar, azimuth = np.meshgrid(
        (np.arange(512) + 0.5) / 512 * np.pi,
        ((np.arange(1024) + 0.5) / 1024 - 0.5) * 2 * np.pi,
        indexing="ij",
    )
    mottle = 1 + 0.6 * np.sin(7 * azimuth) * np.sin(9 * polar)
    image = (np.where(polar < np.pi / 2, 1, 0.3) * mottle)[..., None] * base
    for turn, rise, radius, radiance in lamps:
        a, e = np.radians([turn, rise])
        cosine = np.sin(e) * np.cos(polar) + np.cos(e) * np.sin(polar) * np.cos(azimuth - a)
        image += (cosine > np.cos(np.radians(radius)))[..., None] * radiance
    return np.asarray(image, np.float32)
