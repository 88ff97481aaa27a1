"""Start-up, and large meshes and textures."""

from collections.abc import Iterator
from pathlib import Path

from bench.assets import Mesh, terrain, write_obj
from bench.markdown import heading, row
from bench.peers.client import Peer
from bench.scenes import describe_scene
from bench.setup import Setup
from bench.tables.jobs import print_jobs
from bench.timing import NO_DENOISER, Job, command_job, fastest

TINY = ("--size", 16, "--samples", 1, *NO_DENOISER)
FIRST_PICTURE_SIZE, FIRST_PICTURE_SAMPLES = 512, 1


def megabytes(file: Path) -> str:
    return f"{file.stat().st_size >> 20} MB"


def loading_jobs(setup: Setup) -> Iterator[Job]:
    yield command_job("Start-up: a 16x16 render of the studio", "render", "example:lambert", *TINY)

    full = terrain(setup.side(2236))
    meshes = {"positions only": Mesh(full.triangles, full.positions), "with UVs and normals": full}
    for kind, mesh in meshes.items():
        file = setup.new_folder() / "terrain.obj"
        write_obj(file, mesh)
        label = f"OBJ of {len(mesh.triangles) / 1e6:.3g} million triangles, {megabytes(file)}"
        yield command_job(f"{label}, {kind}: read", "check", file, output=None)
        yield command_job(f"{label}, {kind}: with its BVH", "render", file, *TINY)

    # A render at one sample is noisy, and so compresses as poorly as a photograph.
    size, images = setup.side(8192), [setup.folder / "texture.png", setup.folder / "texture.exr"]
    outputs = [f"--output={image}" for image in images]
    setup.matprev(
        "render", "example:lambert", "--samples", 1, "--size", size, *NO_DENOISER, *outputs
    )
    for image in images:
        kind = image.suffix[1:].upper()
        material = setup.write(
            f"{kind}.json", {"model": "lambert", "color": {"texture": image.name}}
        )
        label = f"{kind} of {size}x{size}, {megabytes(image)}, with mip levels"
        yield command_job(label, "check", material, output=None)


def loading_table(setup: Setup) -> None:
    """start-up, and large meshes and textures (2.3 GB of temporary files)"""
    print_jobs(setup, "Input", loading_jobs(setup), usual_runs=3)


def glb_scene(setup: Setup) -> Path:
    return setup.write("glb.json", describe_scene(setup, {"mesh": "dense_knot.glb"}, {}, "sun.exr"))


def glb_jobs(setup: Setup) -> Iterator[Job]:
    options = ("--size", setup.side(FIRST_PICTURE_SIZE), "--samples", FIRST_PICTURE_SAMPLES)
    yield command_job("first picture", "render", glb_scene(setup), *options, *NO_DENOISER)


def glb_table(setup: Setup) -> None:
    """a million-triangle GLB with 4K maps to its first picture, beside Blender"""
    runs, scene, [job] = setup.runs or 3, glb_scene(setup), glb_jobs(setup)

    def blender() -> float:
        with Peer("cycles", scene, setup.side(FIRST_PICTURE_SIZE)) as peer:
            peer.call("render", FIRST_PICTURE_SAMPLES, 0, setup.folder / "blender.png")
            return peer.seconds_since_start

    heading("File", "matprev, s", "Blender, s", "Ratio")
    ours = fastest(job.repeat(setup.matprev, runs)).seconds
    theirs = min(blender() for _ in range(runs))
    row(
        f"GLB of {megabytes(setup.folder / 'dense_knot.glb')}",
        ours,
        theirs,
        f"{theirs / ours:.1f}x",
    )
