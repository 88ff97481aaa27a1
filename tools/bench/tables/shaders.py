"""What the expression graph costs, against materials that do without it."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from bench.markdown import heading, row
from bench.pictures import Pixels, levels_between, save, store
from bench.process import Json
from bench.setup import Setup
from bench.timing import Job, cost_at_equal_noise, fastest_render, noise, picture, picture_job

INPUTS = Path(__file__).parents[1] / "inputs"


def blinn_phong_jobs(setup: Setup, shape: str, gloss: int) -> Iterator[Job]:
    """The built-in model first, and then its formula as two kinds of shader."""
    color, shader = "#c05030", {"model": "shader"}
    forms: dict[str, Json] = {
        "built-in": {"model": "blinn_phong", "color": color, "gloss": gloss},
        "function": shader
        | {"file": str(INPUTS / "blinn.cginc"), "lighting": "Blinn", "color": color}
        | {"properties": {"_Gloss": gloss}},
        "fragment": shader
        | {"file": str(INPUTS / "blinn.shader"), "properties": {"_Color": color, "_Gloss": gloss}},
    }
    for form, material in forms.items():
        file = setup.write(f"{form}{gloss}.json", material)
        label = f"{shape}, gloss {gloss}, {form}"
        yield picture_job(label, file, setup.side(384), 32, "--shape", shape)


def shader_jobs(setup: Setup) -> Iterator[Job]:
    for shape, gloss in itertools.product(("sphere", "ball"), (20, 256)):
        yield from blinn_phong_jobs(setup, shape, gloss)


def shaders_table(setup: Setup) -> None:
    """Blinn-Phong as a user's shader, against the built-in model"""
    heading("Material", "Seconds", "Noise", "Time to equal noise")
    for job in shader_jobs(setup):
        timings = job.repeat(setup.matprev, max(2, setup.runs or 4))
        cost = cost_at_equal_noise(timings)
        if job.label.endswith("built-in"):
            built_in = cost
        row(job.label, f"{fastest_render(timings):.3f}", noise(timings), f"{cost / built_in:.2f}x")


def bake(setup: Setup, document: Path, node: str) -> Pixels:
    """Has a square that fills the picture glow with the colour of one node."""
    tree = ElementTree.parse(document)
    [surface] = tree.iter("open_pbr_surface")
    del surface[:]
    for name, value in {"base_weight": 0, "specular_weight": 0, "emission_luminance": 1000}.items():
        ElementTree.SubElement(surface, "input", name=name, type="float", value=str(value))
    ElementTree.SubElement(surface, "input", name="emission_color", type="color3", nodename=node)
    tree.write(setup.folder / "glowing.mtlx")
    fov = math.degrees(2 * math.atan(1 / 4))
    scene = {
        "objects": [{"shape": "plane", "rotation": [90, 0, 0], "material": "glowing.mtlx"}],
        "lights": [],
        "camera": {"position": [0, 0, 4], "target": [0, 0, 0], "fov": fov},
        "render": {"filter": "box", "max_bounces": 0},
    }
    job = picture_job("", setup.write("bake.json", scene), setup.side(2048), 1)
    return picture(job.run(setup.matprev, 0))


def procedural_jobs(setup: Setup) -> Iterator[Job]:
    marble = INPUTS / "marble.mtlx"
    save(setup.folder / "color.png", bake(setup, marble, "color"))
    roughness = bake(setup, marble, "roughness_as_color")[..., :1]
    store(setup.folder / "roughness.png", (255 * roughness).round().astype(np.uint8))
    maps = {"base_color": "color.png", "specular_roughness": "roughness.png"}
    twin = {"model": "openpbr"} | {key: {"texture": name} for key, name in maps.items()}
    baked = setup.write("baked.json", twin)
    for shape in ("sphere", "ball"):
        for form, file in (("procedural", marble), ("baked", baked)):
            yield picture_job(f"{shape}, {form}", file, setup.side(512), 16, "--shape", shape)


def procedural_table(setup: Setup) -> None:
    """a procedural MaterialX material, against its baked twin"""
    heading("Shape", "Procedural, s", "Baked, s", "Ratio", "Levels apart")
    jobs = list(procedural_jobs(setup))
    for pair in zip(jobs[::2], jobs[1::2], strict=True):
        procedural, baked = (job.repeat(setup.matprev, setup.runs or 4) for job in pair)
        row(
            pair[0].label.partition(",")[0],
            fastest_render(procedural),
            fastest_render(baked),
            f"{fastest_render(procedural) / fastest_render(baked):.2f}x",
            levels_between(picture(procedural[0]), picture(baked[0]), 4),
        )
