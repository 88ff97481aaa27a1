"""The scenes that matprev and its peers both render: a subject on a floor, under an image."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np

from bench import assets
from bench.pictures import save
from bench.process import Failure, Json
from bench.setup import Setup

SPHERE: Json = {"shape": "sphere", "position": [0, 1, 0]}
KNOT: Json = {"mesh": "knot.obj"}
GOBLET: Json = {"mesh": "goblet.obj"}

CLAY: Json = {"model": "lambert", "color": [0.65, 0.35, 0.2]}
PLASTIC: Json = {"base_color": [0.05, 0.4, 0.15], "specular_roughness": 0.2}
METAL: Json = {"base_color": [0.93, 0.6, 0.5], "base_metalness": 1, "specular_roughness": 0.3}
GLASS: Json = {"transmission_weight": 1, "specular_roughness": 0.1}
WAX: Json = {
    "subsurface_weight": 1,
    "subsurface_color": [0.85, 0.6, 0.25],
    "subsurface_radius": 0.15,
    "subsurface_radius_scale": [1, 0.55, 0.25],
    "specular_roughness": 0.4,
}

SCENES: dict[str, tuple[Json, Json, str]] = {
    "matte_sphere": (SPHERE, CLAY, "room.exr"),
    "matte_knot": (KNOT, CLAY, "sun.exr"),
    "metal_sphere": (SPHERE, METAL, "room.exr"),
    "plastic_knot": (KNOT, PLASTIC, "room.exr"),
    "textured_goblet": (GOBLET, {"base_color": {"texture": "checks.png"}}, "sun.exr"),
    "glass_goblet": (GOBLET, GLASS, "room.exr"),
    "wax_goblet": (GOBLET, WAX, "room.exr"),
    "gltf_knot": ({"mesh": "model.glb"}, {}, "room.exr"),
    "million_triangles": ({"mesh": "dense_knot.obj"}, PLASTIC, "sun.exr"),
}


def write_model(file: Path, map_size: int) -> None:
    """A GLB, and an OBJ for the peers that read no glTF."""
    mesh = assets.knot(750, 40, with_uvs=True)
    mesh.uvs = np.asarray(mesh.uvs) * [4, 0.25]  # Makes the checks about square.
    assets.write_glb(file, mesh, map_size)
    assets.write_obj(file.with_suffix(".obj"), mesh)


def asset(setup: Setup, name: str) -> str:
    """The path of a file that scenes share, which is made when it is first needed."""
    file = setup.folder / name
    softboxes = [(-130.0, 35.0, 14.0, [16, 15.5, 14]), (100, 20, 9, [9.0, 10, 12])]
    sun = (135.0, 38.0, 1.0, [2600.0, 2400, 2000])
    dense = setup.side(3125), setup.side(160)
    recipes: dict[str, Callable[[], object]] = {
        "room.exr": lambda: save(file, assets.paint_sky([0.2, 0.19, 0.18], softboxes)),
        "sun.exr": lambda: save(file, assets.paint_sky([0.3, 0.4, 0.6], [sun])),
        "checks.png": lambda: save(file, assets.paint_wavy_checks(setup.side(2048))),
        "knot.obj": lambda: assets.write_obj(file, assets.knot(750, 40)),
        "dense_knot.obj": lambda: assets.write_obj(file, assets.knot(*dense)),
        "dense_knot.glb": lambda: assets.write_glb(
            file, assets.knot(*dense, with_uvs=True), setup.side(4096)
        ),
        "goblet.obj": lambda: assets.write_obj(file, assets.goblet(240, 128)),
        "model.glb": lambda: write_model(file, setup.side(1024)),
    }
    if not file.exists():
        recipes[name]()
    return str(file)


def describe_scene(setup: Setup, subject: Json, material: Json, environment: str) -> Json:
    """With an empty material, the subject keeps its own."""
    if "mesh" in subject:
        subject = subject | {"mesh": asset(setup, subject["mesh"])}
    if isinstance(color := material.get("base_color"), dict):
        material = material | {"base_color": {"texture": asset(setup, color["texture"])}}
    if material:
        subject = subject | {"material": {"model": "openpbr"} | material}
    floor = {"shape": "plane", "scale": 5, "material": {"model": "lambert", "color": [0.35] * 3}}
    bounces = 12 if "transmission_weight" in material else 6
    return {
        "objects": [subject, floor],
        "lights": [{"type": "environment", "image": asset(setup, environment)}],
        "camera": {"position": [1.2, 2.4, 5.2], "target": [0, 1, 0], "fov": 30},
        "render": {"max_bounces": bounces, "filter": "box"},
    }


def chosen_scenes(setup: Setup, usual: Iterable[str] = SCENES) -> Iterator[Path]:
    for name in setup.scenes or usual:
        if name in SCENES:
            yield setup.write(f"{name}.json", describe_scene(setup, *SCENES[name]))
        elif Path(name).is_file():
            yield Path(name).resolve()
        else:
            raise Failure(f"{name} is neither a file nor one of {', '.join(SCENES)}")
