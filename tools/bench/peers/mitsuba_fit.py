"""Mitsuba 3's differentiable rendering: path replay and Adam find a colour and a roughness."""

import json
from pathlib import Path

import drjit as dr
import mitsuba as mi

from bench.peers import mitsuba
from bench.peers.scene import Material, Scene
from bench.process import Json

SAMPLES = 4
LEARNING_RATE, DECAY = 0.1, 0.96


class Renderer(mitsuba.Renderer):
    """The scene's own material is the truth."""

    def __init__(self, scene: Scene, size: int) -> None:
        self.truth = Material.of(scene, scene.objects[0])
        # A metal gets the principled BSDF. Plastic needs it too: with roughplastic, Adam strays.
        scene.objects[0]["material"]["base_metalness"] = 1
        super().__init__(scene, size)
        self.parameters["object0.bsdf.metallic.value"] = self.truth.metal
        self.parameters.update()
        self.replay = mi.load_dict({"type": "prb", "max_depth": scene.bounces + 2})

    def aim(self, samples: int) -> None:
        self.target = mi.TensorXf(self.render(samples, seed=1000))

    def fit(self, start: Json, goal: Json, most_steps: int, report: str) -> None:
        """Stops at the first step that is within the goal, which only the truth can tell."""
        adam = mi.ad.Adam(lr=LEARNING_RATE, beta_1=0.7)
        adam["color"], adam["roughness"] = mi.Color3f(start["color"]), mi.Float(start["roughness"])
        for step in range(1, most_steps + 1):
            self.parameters["object0.bsdf.base_color.value"] = adam["color"]
            self.parameters["object0.bsdf.roughness.value"] = adam["roughness"]
            self.parameters.update()
            image = mi.render(
                self.world, self.parameters, integrator=self.replay, spp=SAMPLES, seed=step
            )
            # Relative to the target, or a few highlights would decide.
            dr.backward(dr.mean(dr.square((image - self.target) / (self.target + 0.1)), axis=None))
            adam.step()
            adam.set_learning_rate(LEARNING_RATE * max(DECAY**step, 0.01))
            for key in ("color", "roughness"):
                adam[key] = dr.clip(adam[key], 0.02, 1)
            color = [adam["color"][i][0] for i in range(3)]
            errors = {
                "color": max(abs(a / b - 1) for a, b in zip(color, self.truth.color, strict=True)),
                "roughness": abs(adam["roughness"][0] / self.truth.roughness - 1),
            }
            if all(errors[key] <= goal[key] for key in goal):
                break
        Path(report).write_text(json.dumps(errors | {"steps": step}))
