"""Renders the scenes of tools/benchmark-batch in one Cycles process.

    blender -b --factory-startup -P cycles_batch.py -- FOLDER SAMPLES SEED SCENE...

The scenes differ only in the sphere's material, so the rest is built once and Cycles keeps it
between renders. Adaptive sampling, clamping and glossy filtering stay at Cycles' defaults.
"""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector


def z_up(point: list[float]) -> Any:
    """Also turns the centre of the environment from -Z to +X, where Blender has it."""
    x, y, z = point
    return Vector((-z, -x, y))


def give_material(node_type: str) -> Any:
    """Shades the active object with one node, and returns that node's inputs."""
    material = bpy.data.materials.new(node_type)
    material.use_nodes = True
    nodes = material.node_tree.nodes
    shader = nodes.new(node_type)
    material.node_tree.links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    bpy.context.object.data.materials.append(material)
    return shader.inputs


def build_stage(file: Path) -> Any:
    """Returns the inputs of the sphere's shader."""
    spec = json.loads(file.read_text())
    sphere, floor = spec["objects"]
    scene = bpy.context.scene

    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    world = scene.world.node_tree
    sky = world.nodes.new("ShaderNodeTexEnvironment")
    sky.image = bpy.data.images.load(str(file.parent / spec["lights"][0]["image"]))
    world.links.new(sky.outputs["Color"], world.nodes["Background"].inputs["Color"])

    eye = z_up(spec["camera"]["position"])
    gaze = z_up(spec["camera"]["target"]) - eye
    bpy.ops.object.camera_add(location=eye, rotation=gaze.to_track_quat("-Z", "Y").to_euler())
    scene.camera = bpy.context.object
    scene.camera.data.angle = math.radians(spec["camera"]["fov"])

    settings = spec["render"]
    scene.render.resolution_x, scene.render.resolution_y = settings["width"], settings["height"]
    scene.cycles.pixel_filter_type = settings["filter"].upper()
    for limit in ("max_bounces", "diffuse_bounces", "glossy_bounces"):
        setattr(scene.cycles, limit, settings["max_bounces"])

    bpy.ops.mesh.primitive_plane_add(size=2 * floor["scale"])
    give_material("ShaderNodeBsdfDiffuse")["Color"].default_value = [
        floor["material"]["color"]
    ] * 3 + [1]
    bpy.ops.mesh.primitive_uv_sphere_add(
        segments=64, ring_count=32, location=z_up(sphere["position"])
    )
    bpy.ops.object.shade_smooth()
    return give_material("ShaderNodeBsdfPrincipled")


def main() -> None:
    folder, samples, seed, *files = sys.argv[sys.argv.index("--") + 1 :]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.render.use_persistent_data = True
    scene.render.dither_intensity = 0
    scene.view_settings.view_transform = "Standard"
    scene.cycles.use_denoising = False
    scene.cycles.samples, scene.cycles.seed = int(samples), int(seed)

    inputs = build_stage(Path(files[0]))
    for file in map(Path, files):
        material = json.loads(file.read_text())["objects"][0]["material"]
        inputs["Base Color"].default_value = [*material["base_color"], 1]
        inputs["Metallic"].default_value = material["base_metalness"]
        inputs["Roughness"].default_value = material["specular_roughness"]
        scene.render.filepath = str(Path(folder, file.stem, "0001.png"))
        bpy.ops.render.render(write_still=True)


main()
