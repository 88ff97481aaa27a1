"""The part of matprev's scene format that every peer takes."""

import hashlib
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
        self.spec = spec = json.loads(self.file.read_text())
        self.objects: list[Json] = spec["objects"]
        self.camera: Json = spec["camera"]
        self.bounces: int = spec["render"]["max_bounces"]
        materials = [item.get("material", {}) for item in self.objects]
        self.has_glass = any("transmission_weight" in material for material in materials)
        self.has_subsurface = any("subsurface_weight" in material for material in materials)
        self.bounces_with_glass = self.bounces + FREE_GLASS_BOUNCES * self.has_glass
        self.environment = self.path(spec["lights"][0]["image"])
        self.intensity: float = spec["lights"][0].get("intensity", 1)

    def path(self, name: str) -> Path:
        return (self.file.parent / name).resolve()

    def obj_file(self, item: Json) -> Path:
        """A GLB needs an OBJ and its maps beside it, for the peers that read no glTF."""
        return self.path(item["mesh"]).with_suffix(".obj")

    def digest(self) -> str:
        """Of the content, wherever the files lie."""

        def content(value: object) -> object:
            if isinstance(value, dict):
                return {key: content(item) for key, item in value.items()}
            if isinstance(value, list):
                return [content(item) for item in value]
            if isinstance(value, str) and self.path(value).is_file():
                return hashlib.sha256(self.path(value).read_bytes()).hexdigest()
            return value

        return hashlib.sha256(json.dumps(content(self.spec), sort_keys=True).encode()).hexdigest()


@dataclass
class Material:
    """A `lambert` or `openpbr` material, in the terms that the peers share."""

    matte: bool
    color: list[float]
    texture: Path | None
    metal: float
    roughness: float
    glass: float
    mean_free_path: list[float] | None  # Of subsurface scattering.
    surface_map: Path | None  # Roughness in green and metalness in blue.
    normal_map: Path | None

    @classmethod
    def of(cls, scene: Scene, item: Json) -> "Material":
        if "material" not in item:
            model = scene.path(item["mesh"])
            maps = [model.with_suffix(f".{role}.png") for role in ("color", "surface", "normal")]
            return cls(False, [1, 1, 1], maps[0], 1, 1, 0, None, maps[1], maps[2])
        spec = item["material"]
        color = spec.get("color", spec.get("base_color", [1, 1, 1]))
        textured = isinstance(color, dict)
        mean_free_path = None
        if "subsurface_weight" in spec:
            color = spec["subsurface_color"]
            scales = spec.get("subsurface_radius_scale", [1, 0.5, 0.25])
            mean_free_path = [spec.get("subsurface_radius", 1) * scale for scale in scales]
        return cls(
            matte=spec["model"] == "lambert",
            color=[1, 1, 1] if textured else color,
            texture=scene.path(color["texture"]) if textured else None,
            metal=spec.get("base_metalness", 0),
            roughness=spec.get("specular_roughness", 0.3),
            glass=spec.get("transmission_weight", 0),
            mean_free_path=mean_free_path,
            surface_map=None,
            normal_map=None,
        )
