"""Mitsuba 3's path tracer, compiled by LLVM."""

import mitsuba as mi
import numpy as np

from bench.peers.scene import Material, Scene
from bench.pictures import Pixels
from bench.process import Json

mi.set_variant("llvm_ad_rgb")


def bsdf(material: Material) -> Json:
    color = (
        {"type": "bitmap", "filename": str(material.texture)}
        if material.texture
        else {"type": "rgb", "value": material.color}
    )
    rough = {"distribution": "ggx", "alpha": material.roughness**2, "int_ior": 1.5, "ext_ior": 1.0}
    if material.matte:
        return {"type": "diffuse", "reflectance": color}
    if material.metal:
        metal = {"type": "principled", "metallic": 1.0, "roughness": material.roughness}
        return metal | {"base_color": color}
    if material.glass:
        return {"type": "roughdielectric"} | rough
    return {"type": "roughplastic", "diffuse_reflectance": color} | rough


def shape(scene: Scene, item: Json) -> Json:
    place = mi.ScalarTransform4f().translate(item.get("position", 0)).scale(item.get("scale", 1))
    if "mesh" in item:
        kind = {"type": "obj", "filename": str(scene.path(item["mesh"]))}
    elif item["shape"] == "plane":
        kind, place = {"type": "rectangle"}, place.rotate([1, 0, 0], -90)
    else:
        kind = {"type": "sphere"}
    return kind | {"to_world": place, "bsdf": bsdf(Material.of(scene, item))}


class Renderer:
    def __init__(self, scene: Scene, size: int, sampler: str = "multijitter") -> None:
        film = {"type": "hdrfilm", "width": size, "height": size, "rfilter": {"type": "box"}}
        eye, target = scene.camera["position"], scene.camera["target"]
        self.world = mi.load_dict(
            {
                "type": "scene",
                "integrator": {"type": "path", "max_depth": scene.bounces_with_glass + 2},
                "camera": {
                    "type": "perspective",
                    "fov": scene.camera["fov"],
                    "to_world": mi.ScalarTransform4f().look_at(eye, target, [0, 1, 0]),
                    "film": film,
                    "sampler": {"type": sampler},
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

    def turn(self, degrees: float) -> None:
        """Turns the subject further."""
        rotation = mi.Transform4f().rotate([0, 1, 0], degrees)
        for name in ("object0.vertex_positions", "object0.vertex_normals"):
            vectors = np.array(self.parameters[name]).reshape(-1, 3)
            self.parameters[name] = (vectors @ np.array(rotation.matrix)[:3, :3, 0].T).ravel()
        self.parameters.update()

    def render(self, samples: int, seed: int) -> Pixels:
        return np.array(mi.render(self.world, spp=samples, seed=seed))
