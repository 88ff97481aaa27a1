"""`matprev batch` on libraries of materials."""

import colorsys
import functools
import json
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from bench.markdown import heading, row
from bench.peers.client import Peer
from bench.pictures import store
from bench.process import Failure, Json, Matprev
from bench.race import error_goal, race_matprev, race_peer
from bench.scenes import SPHERE, chosen_scenes, describe_scene
from bench.setup import Setup
from bench.timing import NO_DENOISER, Job, Timing, command_job

SIZE = 128
ONE_SAMPLE = ("--samples", 1, *NO_DENOISER)


def material(index: int) -> Json:
    """Every third is a metal; hue and roughness are spread evenly."""
    return {
        "model": "openpbr",
        "base_color": colorsys.hsv_to_rgb(index * 0.618 % 1, 0.6, 0.75),
        "base_metalness": int(index % 3 == 2),
        "specular_roughness": 0.1 + 0.6 * (index * 0.414 % 1),
    }


def library(setup: Setup, count: int, content: Callable[[int], Json]) -> list[Path]:
    folder = setup.new_folder()
    files = [folder / f"m{index:04}.json" for index in range(setup.count(count))]
    for index, file in enumerate(files):
        file.write_text(json.dumps(content(index)))
    return files


def textured_library(setup: Setup, count: int) -> list[Path]:
    """Each material has a 256x128 texture of its own."""
    texture = setup.folder / "gradient.hdr"
    gradient = 0.1 + 0.8 * np.outer(np.linspace(0, 1, 128), np.linspace(0, 1, 256))
    store(texture, gradient[..., None].repeat(3, -1).astype(np.float32))
    files = library(
        setup, count, lambda i: material(i) | {"base_color": {"texture": f"m{i:04}.hdr"}}
    )
    for file in files:
        shutil.copy(texture, file.with_suffix(".hdr"))
    return files


def scene_library(setup: Setup) -> list[Path]:
    return library(setup, 100, lambda i: describe_scene(setup, SPHERE, material(i), "room.exr"))


def batch_job(kind: str, files: list[Path], frames: int, *options: object) -> Job:
    label = f"{len(files)} {kind} x {frames} frames at {SIZE}x{SIZE}"
    settings = ("--size", SIZE, "--frames", frames, *options)
    return command_job(label, "batch", files[0].parent, *settings, output="batch")


def idle_job(setup: Setup) -> Job:
    files, frames = textured_library(setup, 300), 36
    words = ("batch", files[0].parent, "--frames", frames, "--size", 16, *ONE_SAMPLE)

    @functools.cache
    def finished_by(matprev: Matprev) -> Path:
        folder = setup.new_folder()
        matprev(*words, "-o", folder)
        return folder

    def run(matprev: Matprev, _seed: int) -> Timing:
        again = matprev(*words, "-o", finished_by(matprev))
        if again.report["skipped"] != len(files) * frames:
            raise Failure(f"the second run was not idle: {again.output}")
        return Timing(again.seconds)

    return Job(f"{len(files)} x {frames} textured frames, with nothing to do", run)


def batch_jobs(setup: Setup) -> Iterator[Job]:
    yield batch_job("materials", library(setup, 100, material), 1)
    yield batch_job("textured materials", textured_library(setup, 300), 1, *ONE_SAMPLE)
    yield batch_job("scenes", scene_library(setup), 1, "--samples", 16, *NO_DENOISER)
    yield idle_job(setup)


def print_overhead(setup: Setup) -> None:
    files = library(setup, 100, material)
    for frames in sorted({1, setup.count(12)}):
        alone = (command_job("", "turntable", f, "--size", SIZE, "--frames", frames) for f in files)
        total = sum(job.run(setup.matprev, 0).render_seconds for job in alone)
        job = batch_job("materials", files, frames)
        seconds = job.run(setup.matprev, 0).seconds
        row(
            f"{job.label}, against their summed `render_seconds`",
            f"{seconds:.2f} s / {total:.2f} s = {seconds / total:.2f}x",
        )


def print_idle(setup: Setup) -> None:
    job = idle_job(setup)
    row(job.label, f"{job.run(setup.matprev, 0).seconds:.2f} s")


def print_memory(setup: Setup) -> None:
    libraries = [textured_library(setup, count) for count in (30, 300, 3000)]
    runs = [batch_job("", files, 1, *ONE_SAMPLE).run(setup.matprev, 0) for files in libraries]
    row(
        f"Peak memory with {', '.join(str(len(files)) for files in libraries)} textured materials",
        ", ".join(f"{run.peak_megabytes:.0f}" for run in runs) + " MB",
    )


def print_against_cycles(setup: Setup) -> None:
    """Each side takes the setting that is soonest clean on one of the library's harder scenes."""
    scenes, folder = scene_library(setup), setup.new_folder()
    [metal] = chosen_scenes(setup, ["metal_sphere"])
    our_best, their_best = race_matprev(setup, metal, SIZE), race_peer(setup, "cycles", metal, SIZE)
    options = error_goal(our_best.trial.effort)
    ours = batch_job("", scenes, 1, *options).run(setup.matprev, 0).seconds
    with Peer("cycles", scenes[0], SIZE) as peer:
        peer.set_mode(their_best.trial.mode)
        for scene in scenes:
            peer.call("take_material", scene)
            peer.call("render", their_best.trial.effort, 0, folder / f"{scene.stem}.png")
        theirs = peer.seconds_since_start
    row(
        f"{len(scenes)} stills at {SIZE}x{SIZE}, against one Cycles process",
        f"{theirs:.2f} s ({their_best.setting}) / "
        f"{ours:.2f} s ({our_best.setting}) = {theirs / ours:.1f}x",
    )


def batch_table(setup: Setup) -> None:
    """batches; --only takes overhead, idle, memory and cycles"""
    parts = {
        "overhead": print_overhead,
        "idle": print_idle,
        "memory": print_memory,
        "cycles": print_against_cycles,
    }
    heading("Batch", "Measured")
    for name in filter(setup.wants, parts):
        parts[name](setup)
