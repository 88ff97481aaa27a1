"""Cycles, with the Open Image Denoise that comes with it."""

import math
import tempfile
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix, Vector

from bench.peers.scene import Material, Scene
from bench.pictures import Pixels, load
from bench.process import Json

# Blender's world has Z up and the middle of an environment image at +X.
Z_UP_TO_Y_UP = Matrix.Rotation(-math.pi / 2, 4, "X")
WORLD = Matrix.Rotation(-math.pi / 2, 4, "Z") @ Z_UP_TO_Y_UP.inverted()

# The settings whose defaults bias the picture.
SHORTCUTS = ("sample_clamp_indirect", "blur_glossy", "use_adaptive_sampling")


def connect_image(tree: Any, kind: str, file: Path, socket: Any) -> None:
    node = tree.nodes.new(kind)
    node.image = bpy.data.images.load(str(file))
    tree.links.new(node.outputs["Color"], socket)


def set_constants(node: Any, material: Material) -> None:
    node.inputs[0].default_value = [*material.color, 1]
    if not material.matte:
        node.inputs["Metallic"].default_value = material.metal
        node.inputs["Roughness"].default_value = material.roughness
        node.inputs["Transmission Weight"].default_value = material.glass
    if material.mean_free_path:
        node.inputs["Subsurface Weight"].default_value = 1
        node.inputs["Subsurface Scale"].default_value = 1
        node.inputs["Subsurface Radius"].default_value = material.mean_free_path
        node.subsurface_method = "RANDOM_WALK"


def shader(material: Material) -> Any:
    result = bpy.data.materials.new("")
    tree = result.node_tree
    node = tree.nodes.new("ShaderNodeBsdfDiffuse" if material.matte else "ShaderNodeBsdfPrincipled")
    tree.links.new(node.outputs[0], tree.get_output_node("CYCLES").inputs[0])
    node.name = "bsdf"
    set_constants(node, material)
    if material.texture:
        connect_image(tree, "ShaderNodeTexImage", material.texture, node.inputs[0])
    return result


def add_object(scene: Scene, item: Json) -> Any:
    place = Matrix.LocRotScale(item.get("position", [0, 0, 0]), None, [item.get("scale", 1)] * 3)
    if item.get("mesh", "").endswith(".glb"):
        bpy.ops.import_scene.gltf(filepath=str(scene.path(item["mesh"])))
        place @= Z_UP_TO_Y_UP
    elif "mesh" in item:
        bpy.ops.wm.obj_import(filepath=str(scene.path(item["mesh"])))
    elif item["shape"] == "plane":
        bpy.ops.mesh.primitive_plane_add()
        place @= Z_UP_TO_Y_UP
    else:
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=6)
        bpy.ops.object.shade_smooth()
    added = bpy.context.selected_objects[0]
    added.matrix_world = WORLD @ place
    if "material" in item:
        added.active_material = shader(Material.of(scene, item))
    return added


class Renderer:
    def __init__(self, scene: Scene, size: int) -> None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self.stage = bpy.context.scene
        self.objects = [add_object(scene, item) for item in scene.objects]
        self.stage.world = bpy.data.worlds.new("")
        sky = self.stage.world.node_tree
        color, strength = sky.nodes["Background"].inputs[:2]
        connect_image(sky, "ShaderNodeTexEnvironment", scene.environment, color)
        strength.default_value = scene.intensity

        eye, target = (WORLD @ Vector(scene.camera[key]) for key in ("position", "target"))
        bpy.ops.object.camera_add(
            location=eye, rotation=(eye - target).to_track_quat("Z", "Y").to_euler()
        )
        self.stage.camera = bpy.context.object
        self.stage.camera.data.angle = math.radians(scene.camera["fov"])

        output, cycles = self.stage.render, self.stage.cycles
        output.engine, output.use_persistent_data = "CYCLES", True
        output.resolution_x = output.resolution_y = size
        output.image_settings.file_format, output.image_settings.exr_codec = "OPEN_EXR", "NONE"
        cycles.use_denoising, cycles.pixel_filter_type = False, "BOX"
        cycles.diffuse_bounces = scene.bounces
        for limit in ("max", "glossy", "transmission"):
            setattr(cycles, f"{limit}_bounces", scene.bounces_with_glass)
        self.shortcuts = {name: getattr(cycles, name) for name in SHORTCUTS}

    def configure(self, denoiser: str | None, clamped: bool) -> None:
        cycles = self.stage.cycles
        for name, usual in self.shortcuts.items():
            setattr(cycles, name, usual if clamped else 0)
        cycles.use_denoising = denoiser is not None
        if denoiser:
            # The default would denoise both guides first, which takes three times as long.
            cycles.denoising_quality, cycles.denoising_prefilter = denoiser.upper(), "FAST"

    def take_material(self, file: str) -> None:
        """Gives the subject the constants that it has in another scene. Nothing is rebuilt."""
        scene = Scene(Path(file))
        node = self.objects[0].active_material.node_tree.nodes["bsdf"]
        set_constants(node, Material.of(scene, scene.objects[0]))

    def turn(self, degrees: float) -> None:
        subject = self.objects[0]
        subject.matrix_world = Matrix.Rotation(math.radians(degrees), 4, "Z") @ subject.matrix_world

    def render(self, samples: int, seed: int) -> Pixels:
        self.stage.cycles.samples, self.stage.cycles.seed = samples, seed
        with tempfile.NamedTemporaryFile(suffix=".exr") as file:
            self.stage.render.filepath = file.name
            bpy.ops.render.render(write_still=True)
            return load(Path(file.name))
