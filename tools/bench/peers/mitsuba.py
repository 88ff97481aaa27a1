"""Mitsuba 3's path tracer, compiled by LLVM."""

import importlib.util
from pathlib import Path

import mitsuba as mi
import numpy as np

from bench.peers.oidn import Denoiser
from bench.peers.scene import Material, Scene
from bench.pictures import Pixels, load
from bench.process import Json

mi.set_variant("llvm_ad_rgb")


def blenders_libraries() -> Path:
    """They lie in the same environment, and include Open Image Denoise."""
    package = importlib.util.find_spec("bpy")
    assert package and package.origin
    return Path(package.origin).with_name("lib")


def data_map(values: Pixels) -> Json:
    return {"type": "bitmap", "bitmap": mi.Bitmap(np.ascontiguousarray(values)), "raw": True}


def medium(material: Material) -> Json:
    """Van de Hulst's inversion gives the albedo of one event, as in OpenPBR."""
    color = np.array(material.color)
    s = 4.09712 + 4.20863 * color - np.sqrt(9.59217 + 41.6808 * color + 17.7126 * color**2)
    extinction = 1 / np.array(material.mean_free_path)
    return {
        "type": "homogeneous",
        "albedo": {"type": "rgb", "value": (1 - s**2).tolist()},
        "sigma_t": {"type": "rgb", "value": (extinction / extinction.max()).tolist()},
        "scale": float(extinction.max()),
    }


def bsdf(material: Material) -> Json:
    color = (
        {"type": "bitmap", "filename": str(material.texture)}
        if material.texture
        else {"type": "rgb", "value": material.color}
    )
    rough = {"distribution": "ggx", "alpha": material.roughness**2, "int_ior": 1.5, "ext_ior": 1.0}
    if material.matte:
        return {"type": "diffuse", "reflectance": color}
    if material.surface_map and material.normal_map:
        surface, normals = load(material.surface_map), data_map(load(material.normal_map))
        maps = {"roughness": data_map(surface[..., 1]), "metallic": data_map(surface[..., 2])}
        principled = {"type": "principled", "base_color": color} | maps
        return {"type": "normalmap", "normalmap": normals, "bsdf": principled}
    if material.metal:
        metal = {"type": "principled", "metallic": 1.0, "roughness": material.roughness}
        return metal | {"base_color": color}
    if material.glass or material.mean_free_path:
        return {"type": "roughdielectric"} | rough
    return {"type": "roughplastic", "diffuse_reflectance": color} | rough


def shape(scene: Scene, item: Json) -> Json:
    place = mi.ScalarTransform4f().translate(item.get("position", 0)).scale(item.get("scale", 1))
    if "mesh" in item:
        kind = {"type": "obj", "filename": str(scene.obj_file(item))}
    elif item["shape"] == "plane":
        kind, place = {"type": "rectangle"}, place.rotate([1, 0, 0], -90)
    else:
        kind = {"type": "sphere"}
    material = Material.of(scene, item)
    inside = {"interior": medium(material)} if material.mean_free_path else {}
    return kind | {"to_world": place, "bsdf": bsdf(material)} | inside


class Renderer:
    def __init__(self, scene: Scene, size: int) -> None:
        self.size = size
        tracer: Json = {"type": "path", "max_depth": scene.bounces_with_glass + 2}
        if scene.has_subsurface:
            tracer = {"type": "volpathmis", "max_depth": 256}
        film = {"type": "hdrfilm", "width": size, "height": size, "rfilter": {"type": "box"}}
        eye, target = scene.camera["position"], scene.camera["target"]
        self.world = mi.load_dict(
            {
                "type": "scene",
                "integrator": tracer,
                "camera": {
                    "type": "perspective",
                    "fov": scene.camera["fov"],
                    "to_world": mi.ScalarTransform4f().look_at(eye, target, [0, 1, 0]),
                    "film": film,
                    "sampler": {"type": "multijitter"},  # The soonest clean of its five.
                },
                "sky": {
                    "type": "envmap",
                    "filename": str(scene.environment),
                    "scale": scene.intensity,
                    "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], 180),
                },
            }
            | {f"object{i}": shape(scene, item) for i, item in enumerate(scene.objects)}
        )
        self.parameters = mi.traverse(self.world)
        # With the tracer nested in it, this would take twice as long.
        self.guides = mi.load_dict({"type": "aov", "aovs": "albedo:albedo,normal:sh_normal"})
        self.denoiser: Denoiser | None = None

    def configure(self, denoiser: str | None, clamped: bool) -> None:
        """There is no clamp to turn off."""
        self.denoiser = Denoiser(blenders_libraries(), self.size, denoiser) if denoiser else None

    def turn(self, degrees: float) -> None:
        """Turns the subject further."""
        rotation = mi.Transform4f().rotate([0, 1, 0], degrees)
        for name in ("object0.vertex_positions", "object0.vertex_normals"):
            vectors = np.array(self.parameters[name]).reshape(-1, 3)
            self.parameters[name] = (vectors @ np.array(rotation.matrix)[:3, :3, 0].T).ravel()
        self.parameters.update()

    def render(self, samples: int, seed: int) -> Pixels:
        color = np.array(mi.render(self.world, spp=samples, seed=seed))
        if not self.denoiser:
            return color
        guides = mi.render(self.world, integrator=self.guides, spp=min(samples, 64), seed=seed)
        return self.denoiser(color, *np.split(np.array(guides)[..., -6:], 2, axis=-1))
