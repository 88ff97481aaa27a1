"""The part of matprev's scene format that every peer takes."""

import json
from dataclasses import dataclass
from pathlib import Path

from bench.process import Json

# matprev does not count this many bounces through or inside glass toward `max_bounces`.
FREE_GLASS_BOUNCES = 24


@dataclass
class Scene:
    """Spheres, planes and meshes under one environment image. The first object is the subject."""

    file: Path

    def __post_init__(self) -> None:
        spec = json.loads(self.file.read_text())
        self.objects: list[Json] = spec["objects"]
        self.camera: Json = spec["camera"]
        self.bounces: int = spec["render"]["max_bounces"]
        has_glass = any("transmission_weight" in item.get("material", {}) for item in self.objects)
        self.bounces_with_glass = self.bounces + FREE_GLASS_BOUNCES * has_glass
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
