"""OSPRay's path tracer, through its C interface."""

import ctypes
import math
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bench.peers.oidn import Denoiser
from bench.peers.scene import Material, Scene
from bench.pictures import Pixels, load
from bench.process import Json

LIBRARIES = Path(sys.prefix, "lib")
library = ctypes.CDLL(str(LIBRARIES / "libospray.so.3"), ctypes.RTLD_GLOBAL)
library.ospInit(None, None)

# Values of OSPDataType and other enumerations, from OSPEnums.h.
OBJECT = 0x8000000
KINDS = {"SharedData": 100, "GeometricModel": 104, "Instance": 108, "Light": 109}
KINDS |= {"Material": 110, "Texture": 112}
FIRST_OF_TYPE = {"int32": 4000, "uint32": 4500, "float32": 6000}
AFFINE3F, RGB32F, RGBA32F_FRAME, BOX, FINISHED = 12003, 5, 3, 1, 100000
COLOR, ACCUMULATED, NORMAL, ALBEDO = 1, 4, 16, 32


class Handle:
    """An OSPRay object. It keeps alive whatever it was given."""

    def __init__(self, kind: str, *arguments: Any, **parameters: Any) -> None:
        create = getattr(library, f"ospNew{kind}")
        create.restype = ctypes.c_void_p
        self._as_parameter_ = ctypes.c_void_p(create(*arguments))
        self.type = OBJECT + KINDS.get(kind, 0)
        self.kept: list[Any] = [arguments]
        self.set(**parameters)

    def set(self, **parameters: Any) -> None:
        for name, value in parameters.items():
            self.kept.append(value)
            if isinstance(value, Handle):
                code, raw = value.type, np.array([value._as_parameter_.value], np.uint64)
            else:
                raw = np.atleast_1d(value if isinstance(value, np.generic) else np.float32(value))
                code = AFFINE3F if raw.size == 12 else FIRST_OF_TYPE[raw.dtype.name] + raw.size - 1
            dotted = name if name.startswith("map_") else name.replace("_", ".")
            library.ospSetParam(self, dotted.encode(), code, raw.ctypes)
        library.ospCommit(self)


def shared(array: NDArray[Any], code: int = 0) -> Handle:
    """A list or an image of the vectors along the last axis."""
    array = np.ascontiguousarray(array)
    code = code or FIRST_OF_TYPE[array.dtype.name] + array.shape[-1] - 1
    counts = [*array.shape[-2::-1], 1, 1][:3]
    layout = [ctypes.c_int64(number) for count in counts for number in (count, 0)]
    return Handle("SharedData", array.ctypes, code, *layout, None, None)


def listed(items: list[Handle]) -> Handle:
    result = shared(
        np.array([[item._as_parameter_.value] for item in items], np.uint64), items[0].type
    )
    result.kept.append(items)
    return result


def texture(pixels: Pixels) -> Handle:
    return Handle(
        "Texture", b"texture2d", format=np.uint32(RGB32F), data=shared(pixels[::-1].clip(0))
    )


def mesh(file: Path) -> Handle:
    """For triangles whose corners have one index for all their attributes."""
    lines = file.read_text().splitlines()
    arrays = {}
    for tag, name in {"v ": "position", "vn ": "normal", "vt ": "texcoord"}.items():
        if rows := [line[len(tag) :] for line in lines if line.startswith(tag)]:
            arrays[f"vertex_{name}"] = shared(np.loadtxt(rows, np.float32))
    faces = np.loadtxt([f[2:].replace("/", " ") for f in lines if f.startswith("f ")], np.uint32)
    return Handle("Geometry", b"mesh", index=shared(faces[:, :: faces.shape[1] // 3] - 1), **arrays)


def geometry(scene: Scene, item: Json) -> Handle:
    if "mesh" in item:
        return mesh(scene.obj_file(item))
    if item["shape"] == "sphere":
        return Handle(
            "Geometry", b"sphere", sphere_position=shared(np.zeros((1, 3), np.float32)), radius=1
        )
    corners = np.array([[1, 0, 1], [1, 0, -1], [-1, 0, -1], [-1, 0, 1]], np.float32)
    quad = np.array([[0, 1, 2, 3]], np.uint32)
    return Handle(
        "Geometry", b"mesh", vertex_position=shared(corners * item["scale"]), index=shared(quad)
    )


def surface(material: Material) -> Handle:
    if material.matte:
        return Handle("Material", b"obj", kd=material.color)
    if material.metal and not material.surface_map:
        return Handle("Material", b"alloy", color=material.color, roughness=material.roughness)
    result = Handle("Material", b"principled", baseColor=material.color, specular=1, ior=1.5)
    result.set(roughness=material.roughness, transmission=material.glass)
    if material.texture:
        result.set(map_baseColor=texture(load(material.texture) ** 2.2))
    if material.surface_map and material.normal_map:
        channels = load(material.surface_map)
        roughness, metal = (texture(channels[..., [index] * 3]) for index in (1, 2))
        result.set(metallic=1, map_metallic=metal, map_roughness=roughness)
        result.set(map_normal=texture(load(material.normal_map)))
    return result


class Renderer:
    def __init__(self, scene: Scene, size: int) -> None:
        self.scene, self.size, self.degrees = scene, size, 0.0
        self.instances = []
        for item in scene.objects:
            model = Handle(
                "GeometricModel", geometry(scene, item), material=surface(Material.of(scene, item))
            )
            self.instances.append(Handle("Instance", Handle("Group", geometry=listed([model]))))
        sky = Handle(
            "Light", b"hdri", map=texture(load(scene.environment)), intensity=scene.intensity
        )
        sky.set(up=[0, 1, 0], direction=[0, 0, -1])
        self.world = Handle("World", instance=listed(self.instances), light=listed([sky]))
        self.turn(0)
        eye = np.array(scene.camera["position"])
        self.camera = Handle("Camera", b"perspective", position=eye, fovy=scene.camera["fov"])
        self.camera.set(direction=scene.camera["target"] - eye, up=[0, 1, 0])
        self.nothing = Handle("World")
        self.configure(None, clamped=True)

    def configure(self, denoiser: str | None, clamped: bool) -> None:
        channels = COLOR | ACCUMULATED | (ALBEDO | NORMAL if denoiser else 0)
        self.frame = Handle("FrameBuffer", self.size, self.size, RGBA32F_FRAME, channels)
        self.denoiser = Denoiser(LIBRARIES, self.size, denoiser) if denoiser else None
        self.clamp = 20 if clamped else math.inf

    def turn(self, degrees: float) -> None:
        self.degrees += degrees
        c, s = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        position = self.scene.objects[0].get("position", [0, 0, 0])
        self.instances[0].set(transform=[c, 0, -s, 0, 1, 0, s, 0, c, *position])
        self.world.set()

    def add_frame(self, world: Handle, samples: int) -> None:
        tracer = Handle("Renderer", b"pathtracer", maxContribution=self.clamp)
        events = np.int32(self.scene.bounces_with_glass + 1)
        tracer.set(pixelSamples=np.int32(samples), pixelFilter=np.uint32(BOX))
        tracer.set(maxScatteringEvents=events, maxPathLength=events)
        library.ospRenderFrame.restype = ctypes.c_void_p
        task = library.ospRenderFrame(self.frame, tracer, self.camera, world)
        library.ospWait(ctypes.c_void_p(task), FINISHED)

    def read(self, channel: int) -> Pixels:
        library.ospMapFrameBuffer.restype = ctypes.POINTER(ctypes.c_float)
        mapped = library.ospMapFrameBuffer(self.frame, channel)
        shape = self.size, self.size, 4 if channel == COLOR else 3
        # The view drops ctypes' explicit byte order, which OpenImageIO does not take.
        pixels = np.ctypeslib.as_array(mapped, shape).view(np.float32)[::-1, :, :3].copy()
        library.ospUnmapFrameBuffer(mapped, self.frame)
        return pixels

    def render(self, samples: int, seed: int) -> Pixels:
        """OSPRay has no seed, so seed k is the frame that is accumulated after k black ones."""
        library.ospResetAccumulation(self.frame)
        for _ in range(seed):
            self.add_frame(self.nothing, 1)
        self.add_frame(self.world, samples)
        color = self.read(COLOR) * (seed + 1)
        if not self.denoiser:
            return color
        return self.denoiser(color, *(self.read(guide) * (seed + 1) for guide in (ALBEDO, NORMAL)))
