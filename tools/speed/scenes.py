"""The benchmark's scenes, and the part of the scene format that every renderer here takes."""

import json
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pictures import Pixels, save

Json = dict[str, Any]


@dataclass
class Scene:
    """Spheres, planes and meshes under one environment image. The first object is the subject."""

    file: Path

    def __post_init__(self) -> None:
        spec = json.loads(self.file.read_text())
        self.objects: list[Json] = spec["objects"]
        self.camera: Json = spec["camera"]
        self.bounces: int = spec["render"]["max_bounces"]
        self.environment = self.path(spec["lights"][0]["image"])
        self.intensity: float = spec["lights"][0].get("intensity", 1)

    def path(self, name: str) -> Path:
        return (self.file.parent / name).resolve()


@dataclass
class Material:
    """A `lambert` or `openpbr` material, in the terms that the peers share."""

    matte: bool
    color: list[float]
    texture: Path | None
    metal: float
    roughness: float
    glass: float

    @classmethod
    def of(cls, scene: Scene, item: Json) -> "Material":
        spec = item["material"]
        color = spec.get("color", spec.get("base_color", [1, 1, 1]))
        textured = isinstance(color, dict)
        return cls(
            matte=spec["model"] == "lambert",
            color=[1, 1, 1] if textured else color,
            texture=scene.path(color["texture"]) if textured else None,
            metal=spec.get("base_metalness", 0),
            roughness=spec.get("specular_roughness", 0.3),
            glass=spec.get("transmission_weight", 0),
        )


def write_knot(file: Path, along: int, around: int) -> None:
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
    normals = side * np.cos(angle) + up * np.sin(angle)
    points = spine + 0.15 * normals
    points[..., 1] -= points[..., 1].min()

    a = np.arange(along * around).reshape(along, around) + 1
    b, c, d = np.roll(a, -1, 1), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 0)
    faces = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3).repeat(2, 1)
    with file.open("w") as out:
        np.savetxt(out, points.reshape(-1, 3), "v %.6f %.6f %.6f")
        np.savetxt(out, normals.reshape(-1, 3), "vn %.5f %.5f %.5f")
        np.savetxt(out, faces, "f %d//%d %d//%d %d//%d")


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


def write_scene(file: Path, subject: Json, material: Json, environment: str) -> Path:
    floor = {"shape": "plane", "scale": 5, "material": {"model": "lambert", "color": [0.35] * 3}}
    scene = {
        "objects": [subject | {"material": {"model": "openpbr"} | material}, floor],
        "lights": [{"type": "environment", "image": f"{environment}.exr"}],
        "camera": {"position": [1.2, 2.4, 5.2], "target": [0, 1, 0], "fov": 30},
        "render": {"max_bounces": 12 if "transmission_weight" in material else 6, "filter": "box"},
    }
    file.write_text(json.dumps(scene))
    return file


def write_all(folder: Path, programs: Path) -> dict[str, Path]:
    """Makes the files that are not there yet, and returns the scenes by name."""
    if not (folder / "ball.obj").exists():
        folder.mkdir(parents=True, exist_ok=True)
        softboxes = [(-130.0, 35.0, 14.0, [16, 15.5, 14]), (100, 20, 9, [9.0, 10, 12])]
        save(folder / "room.exr", paint_sky([0.2, 0.19, 0.18], softboxes))
        save(folder / "sun.exr", paint_sky([0.3, 0.4, 0.6], [(135, 38, 1, [2600, 2400, 2000])]))
        y, x = np.mgrid[:2048, :2048]
        checks = ((x // 128 + y // 128) % 2)[..., None]
        grain = 0.85 + 0.15 * np.sin(x / 3 + 4 * np.sin(y / 40))[..., None]
        save(folder / "checks.png", np.where(checks, [0.7, 0.6, 0.4], [0.3, 0.05, 0.03]) * grain)
        write_knot(folder / "knot.obj", 750, 40)
        write_knot(folder / "dense_knot.obj", 3125, 160)
        (folder / "ball.obj").write_bytes(subprocess.check_output([programs / "export_ball"]))

    sphere = {"shape": "sphere", "position": [0, 1, 0]}
    knot, ball = {"mesh": "knot.obj"}, {"mesh": "ball.obj", "position": [0, 1.001, 0]}
    clay = {"model": "lambert", "color": [0.65, 0.35, 0.2]}
    plastic = {"base_color": [0.05, 0.4, 0.15], "specular_roughness": 0.2}
    metal = {"base_color": [0.93, 0.6, 0.5], "base_metalness": 1, "specular_roughness": 0.3}
    table: dict[str, tuple[Json, Json, str]] = {
        "matte_sphere": (sphere, clay, "room"),
        "matte_knot": (knot, clay, "sun"),
        "metal_sphere": (sphere, metal, "room"),
        "plastic_knot": (knot, plastic, "room"),
        "textured_ball": (ball, {"base_color": {"texture": "checks.png"}}, "sun"),
        "glass_ball": (ball, {"transmission_weight": 1, "specular_roughness": 0.1}, "room"),
        "million_triangles": ({"mesh": "dense_knot.obj"}, plastic, "sun"),
    }
    return {name: write_scene(folder / f"{name}.json", *row) for name, row in table.items()}
