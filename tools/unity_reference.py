"""Rebuilds the scenes of Unity's Graphics-Test-Framework-Examples, and compares with its renders.

usage: unity_reference.py MATPREV PROJECT OUTPUT
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO as oiio

Array = Any
Json = dict[str, Any]
MIRROR = np.diag([-1.0, 1, 1, 1])  # From Unity's coordinates to matprev's.
CUBE, CYLINDER, SPHERE, CAPSULE, PLANE = "10202", "10206", "10207", "10208", "10209"


@dataclass
class Part:
    """A mesh, the camera or a probe, in matprev's coordinates."""

    kind: str
    matrix: Array
    material: Path | None = None


def member(text: str, pattern: str) -> str:
    found = re.search(pattern, text)
    return found[1] if found else ""


def local_matrix(text: str, changes: dict[str, float]) -> Array:
    def vector(name: str, axes: str) -> list[float]:
        return [
            changes.get(
                f"{name}.{axis}", float(member(text, rf"{name}: {{[^}}]*?{axis}: ([^,}}]+)"))
            )
            for axis in axes
        ]

    x, y, z, w = vector("m_LocalRotation", "xyzw")
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * vector("m_LocalScale", "xyz")
    matrix[:3, 3] = vector("m_LocalPosition", "xyz")
    return MIRROR @ matrix @ MIRROR


def read_parts(file: Path, assets: dict[str, Path], modifications: str = "") -> Iterator[Part]:
    documents = dict(
        re.findall(r"^--- \S+ &(\d+).*?\n(.*?)(?=^---|\Z)", file.read_text(), re.M | re.S)
    )
    changed = re.findall(
        r"fileID: (\d+)[^}]*}\s+propertyPath: (m_Local\S+)\s+value: (\S+)", modifications
    )

    def world(number: str) -> Array:
        if number not in documents:
            return np.eye(4)
        text = documents[number]
        if prefab := documents.get(member(text, r"m_PrefabInstance: {fileID: (\d+)")):
            return world(member(prefab, r"m_TransformParent: {fileID: (\d+)")) @ root_of(prefab)
        own = {path: float(value) for target, path, value in changed if target == number}
        return world(member(text, r"m_Father: {fileID: (\d+)")) @ local_matrix(text, own)

    def parts_of(prefab: str) -> Iterator[Part]:
        return read_parts(
            assets[member(prefab, r"m_SourcePrefab: [^}]*guid: (\w+)")], assets, prefab
        )

    def root_of(prefab: str) -> Array:
        return next(part.matrix for part in parts_of(prefab) if part.kind == "root")

    for number, text in documents.items():
        if text.startswith("PrefabInstance"):
            parent = world(member(text, r"m_TransformParent: {fileID: (\d+)"))
            yield from (Part(p.kind, parent @ p.matrix, p.material) for p in parts_of(text))
        elif owner := text.startswith("Transform") and member(
            text, r"(m_GameObject: {fileID: \d+})"
        ):
            components = "".join(other for other in documents.values() if owner in other)
            if "m_Father: {fileID: 0}" in text:
                yield Part("root", world(number))
            kind = member(components, r"m_Mesh: {fileID: (\d+)") or member(
                components, r"(Camera|ReflectionProbe|Light):\n"
            )
            yield Part(
                kind,
                world(number),
                assets.get(member(components, r"m_Materials:\s+- [^}]*guid: (\w+)")),
            )


def primitive(kind: str) -> list[list[Array]]:
    """Quads whose corners are a position, a normal and a UV."""
    if kind in (CUBE, PLANE):
        size, quads = (10, []) if kind == PLANE else (1, [])
        for normal in [np.eye(3)[1]] if kind == PLANE else [*np.eye(3), *-np.eye(3)]:
            across, up = np.roll(normal, 1), np.abs(np.roll(normal, 2))
            if kind == PLANE:
                across, up = up, -across
            center = normal * (0.5 if kind == CUBE else 0)
            square = [(0, 0), (1, 0), (1, 1), (0, 1)]
            quads.append(
                [
                    np.r_[center + (across * (u - 0.5) + up * (v - 0.5)) * size, normal, u, v]
                    for u, v in square
                ]
            )
        return quads
    # Radius, height, and the normal's parts along them.
    outline = [
        (0.0, -1.0, 0.0, -1.0),
        (0.5, -1, 0, -1),
        (0.5, -1, 1, 0),
        (0.5, 1, 1, 0),
        (0.5, 1, 0, 1),
        (0, 1, 0, 1),
    ]
    if kind != CYLINDER:
        arc = np.linspace(0, np.pi / 2, 13)
        reach = 0.5 if kind == CAPSULE else 0
        ends = [(a, -reach) for a in arc - np.pi / 2] + [(a, reach) for a in arc]
        outline = [(np.cos(a) / 2, np.sin(a) / 2 + y, np.cos(a), np.sin(a)) for a, y in ends]
    sides = 20 if kind == CYLINDER else 48

    def corner(row: int, column: int) -> Array:
        radius, y, outward, up = outline[row]
        x, z = np.sin(2 * np.pi * column / sides), np.cos(2 * np.pi * column / sides)
        return np.array([radius * x, y, radius * z, outward * x, up, outward * z, 0, 0])

    return [
        [corner(i, k), corner(i, k + 1), corner(i + 1, k + 1), corner(i + 1, k)]
        for i in range(len(outline) - 1)
        for k in range(sides)
    ]


def write_obj(file: Path, parts: list[Part]) -> None:
    lines = []
    for part in parts:
        corners = np.concatenate(primitive(part.kind))
        positions = corners[:, :3] @ part.matrix[:3, :3].T + part.matrix[:3, 3]
        normals = corners[:, 3:6] @ np.linalg.inv(part.matrix[:3, :3])
        for i, row in enumerate(np.c_[positions, normals, corners[:, 6:]]):
            lines.append("v {:g} {:g} {:g}\nvn {:g} {:g} {:g}\nvt {:g} {:g}".format(*row))
            if i % 4 == 3:
                lines.append("f -4/-4/-4 -3/-3/-3 -2/-2/-2 -1/-1/-1")
    file.write_text("\n".join(lines) + "\n")


class Rebuilt:
    def __init__(self, matprev: str, scene: Path, assets: dict[str, Path], folder: Path) -> None:
        self.matprev, self.folder, self.name = matprev, folder, scene.stem
        self.parts = list(read_parts(scene, assets))
        self.materials = sorted({part.material for part in self.parts if part.material})

    def objects(self, name: str, parts: list[Part], changes: Json) -> list[Json]:
        objects = []
        for material in self.materials:
            if own := [part for part in parts if part.material == material]:
                mesh = self.folder / f"{self.name}-{name}-{material.stem}.obj"
                write_obj(mesh, own)
                objects.append(
                    {"mesh": mesh.name, "material": {"extends": str(material), **changes}}
                )
        return objects

    def render(self, name: str, objects: list[Json], camera: Json, **settings: Any) -> Array:
        file = self.folder / f"{self.name}-{name}"
        render = {"shading": "forward", "shadows": True, "samples": 8, "denoise": False, **settings}
        lights = [
            {
                "type": "environment",
                "preset": "unity",
                "rotation": 180,
            }  # It is made for a camera on +Z.
        ]
        file.with_suffix(".json").write_text(
            json.dumps({"objects": objects, "lights": lights, "camera": camera, "render": render})
        )
        subprocess.run(
            [self.matprev, "render", file.with_suffix(".json"), "-o", file, "--quiet"], check=True
        )
        return oiio.ImageBuf(str(file)).get_pixels(oiio.FLOAT)[..., :3]

    def bake_probe(self, position: Array) -> Path:
        """A latitude-longitude image of what the probe sees. It culls the objects that it is in."""
        outside = [part for part in self.parts if not np.allclose(part.matrix[:3, 3], position)]
        objects = self.objects("probe", outside, {})
        down, around = np.pi * (np.mgrid[:128, :256] + 0.5) / 128
        rays = np.dstack(
            [-np.sin(around) * np.sin(down), np.cos(down), np.cos(around) * np.sin(down)]
        )
        image = np.zeros_like(rays)
        for axis in [*np.eye(3), *-np.eye(3)]:
            ahead = axis + np.array([0, 0, 1e-3])  # A camera cannot look straight up.
            camera = {"position": list(position), "target": list(position + ahead), "fov": 90}
            face = self.render("face.exr", objects, camera, width=96, height=96, samples=2)
            right = np.cross(ahead, [0, 1, 0]) / np.linalg.norm(np.cross(ahead, [0, 1, 0]))
            seen = rays @ axis >= np.abs(rays).max(axis=2)
            x, y = (rays[seen] @ np.c_[right, np.cross(ahead, right)]).T / (rays[seen] @ axis)
            image[seen] = face[
                np.clip(48 + 48 * y, 0, 95).astype(int), np.clip(48 + 48 * x, 0, 95).astype(int)
            ]
        file = self.folder / f"{self.name}-probe.exr"
        oiio.ImageBuf(image.astype(np.float32)).write(str(file))
        return file

    def compare(self, reference: Array) -> None:
        eye = next(part.matrix for part in self.parts if part.kind == "Camera")
        camera = {"position": list(eye[:3, 3]), "target": list(eye[:3, 3] + eye[:3, 2]), "fov": 60}
        objects = self.objects("scene", self.parts, {})
        numbered = [
            {**one, "material": {"model": "unlit", "color": (i + 1) / 16}}
            for i, one in enumerate(objects)
        ]
        labels = self.render("labels.exr", numbered, camera, background=0, samples=4)[..., 0] * 16
        pictures = [self.render("sky.png", objects, camera)]
        for probe in (part for part in self.parts if part.kind == "ReflectionProbe"):
            changes = {"properties.unity_SpecCube0": str(self.bake_probe(probe.matrix[:3, 3]))}
            pictures.append(
                self.render("probe.png", self.objects("scene", self.parts, changes), camera)
            )
        errors = [255 * np.abs(picture - reference).max(axis=2) for picture in pictures]
        print(f"{self.name}: mean and 90th percentile of the worst channel's error, in levels")
        regions = {
            name: np.abs(labels - i) < 0.01
            for i, name in enumerate(["Sky", *(m.stem for m in self.materials)])
        }
        for name, region in {**regions, "All": labels > -1}.items():
            print(
                f"{name:16}{region.sum():8}",
                *(f"{e[region].mean():8.1f}{np.percentile(e[region], 90):5.0f}" for e in errors),
            )


def main() -> None:
    matprev, project, folder = sys.argv[1], Path(sys.argv[2]).resolve(), Path(sys.argv[3]).resolve()
    folder.mkdir(exist_ok=True)
    assets = {
        member(meta.read_text(), r"guid: (\w+)"): meta.with_suffix("")
        for meta in project.rglob("*.meta")
    }
    for image in sorted(project.glob("Assets/ReferenceImages/Linear/*/*/*.png")):
        reference = oiio.ImageBuf(str(image)).get_pixels(oiio.FLOAT)[..., :3]
        Rebuilt(matprev, project / f"Assets/Scenes/{image.stem}.unity", assets, folder).compare(
            reference
        )


if __name__ == "__main__":
    main()
