"""What the default settings cost and how right their pictures are, in two builds."""

import colorsys
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bench.assets import paint_wavy_checks
from bench.markdown import heading, row
from bench.pictures import Pixels, decode_srgb, load, save
from bench.process import ROOT, Json, Matprev
from bench.setup import Setup
from bench.timing import EXACT, NO_DENOISER, fastest, picture, picture_job, render_picture
from bench.truth import goal_for, matprev_truth

SIZE, FRAMES = 256, 36


def goal_of(material: Path) -> float:
    return goal_for("transmission_weight" in material.read_text())


def default_picture(setup: Setup, matprev: Matprev, material: Path) -> tuple[float, ...]:
    """Each build is judged by its own truth, as their stages may differ."""

    def exact(samples: int, seed: int) -> Pixels:
        return picture(picture_job("", material, size, samples, *EXACT).run(matprev, seed))

    size = setup.side(SIZE)
    truth = matprev_truth(setup, exact, goal_of(material))
    run = fastest(
        [render_picture(matprev, material, "--size", size) for _ in range(setup.runs or 2)]
    )
    errors = truth.error(picture(run)), truth.worst_patch(picture(run))
    return *errors, run.seconds, run.peak_megabytes


def defaults_table(setup: Setup, other: Matprev) -> None:
    """the error, time and memory of each example's default picture, beside another build"""
    heading(
        "Example", "Error", "Worst patch", "Seconds", "Peak memory, MB", "Time, this over other"
    )
    for material in sorted(ROOT.glob("materials/*.json")):
        if setup.wants(material.stem):
            ours, theirs = (default_picture(setup, m, material) for m in (setup.matprev, other))
            columns = zip(ours, theirs, (1, 1, 2, 0), strict=True)
            cells = (f"{a:.{digits}f} ({b:.{digits}f})" for a, b, digits in columns)
            row(material.stem, *cells, f"{ours[2] / theirs[2]:.2f}x")
    print("\nThe other build's figures are in brackets.")


def mixed_materials(texture: Path) -> Iterator[tuple[str, Json]]:
    """Ten kinds, each in three colours and roughnesses."""
    for index, roughness in enumerate((0.1, 0.25, 0.5)):
        color = colorsys.hsv_to_rgb(index * 0.382, 0.6, 0.75)
        base = {"model": "openpbr", "base_color": color, "specular_roughness": roughness}
        kinds: dict[str, Json] = {
            "half_lambert": {"model": "half_lambert", "color": color},
            "blinn_phong": {"model": "blinn_phong", "color": color, "gloss": 4 / roughness**2},
            "plastic": base,
            "textured": base | {"base_color": {"texture": str(texture)}},
            "metal": base | {"base_metalness": 1},
            "brushed": base | {"base_metalness": 1, "specular_roughness_anisotropy": 0.7},
            "paint": base | {"base_metalness": 0.5, "coat_weight": 1},
            "cloth": base | {"fuzz_weight": 1, "specular_weight": 0},
            "glass": base | {"transmission_weight": 1, "specular_roughness": roughness / 2},
            "wax": base
            | {"subsurface_weight": 1, "subsurface_color": color, "subsurface_radius": 0.2},
        }
        yield from ((f"{kind}_{index + 1}", material) for kind, material in kinds.items())


def judge_frame(
    setup: Setup, matprev: Matprev, material: Path, batch: Path, turn: tuple[object, ...]
) -> tuple[float, bool]:
    """The error of the batch's middle frame, and whether `turntable` gives the same pixels."""

    def alone(suffix: str, *options: object) -> Pixels:
        output = setup.new_folder() / f"####{suffix}"
        words = ("turntable", material, *turn, "--range", f"{frame}-{frame}", "-o", output)
        return load(Path(matprev(*words, *options).report["files"][0]))

    def exact(samples: int, seed: int) -> Pixels:
        return alone(".exr", "--samples", samples, "--seed", seed, *EXACT, *NO_DENOISER)

    frame = 1 + setup.count(FRAMES) // 2
    batched = load(batch / material.stem / f"{frame:04}.png")
    error = matprev_truth(setup, exact, goal_of(material)).error(decode_srgb(batched))
    return error, np.array_equal(batched, alone(".png"))


def library_table(setup: Setup, other: Matprev) -> None:
    """a batch of 30 mixed materials by 36 frames, with their errors, beside another build"""
    folder, texture = setup.new_folder(), setup.folder / "library_checks.png"
    save(texture, paint_wavy_checks(512))
    for name, material in mixed_materials(texture):
        if setup.wants(name):
            (folder / f"{name}.json").write_text(json.dumps(material))
    materials = sorted(folder.iterdir())
    size, frames = setup.side(SIZE), setup.count(FRAMES)
    turn = ("--size", size, "--frames", frames)
    builds = [(matprev, setup.new_folder()) for matprev in (setup.matprev, other)]
    ours, theirs = (matprev("batch", folder, *turn, "-o", batch) for matprev, batch in builds)

    heading(f"{len(materials)} materials x {frames} frames at {size}x{size}", "This", "Other")
    row("Seconds", ours.seconds, theirs.seconds)
    row("Peak memory, MB", round(ours.peak_megabytes), round(theirs.peak_megabytes))
    worse, unlike = [], []
    for file in materials:
        (error, same), (before, _) = (judge_frame(setup, m, file, b, turn) for m, b in builds)
        row(f"Error of {file.stem}", error, before)
        worse += [file.stem] * (error > 1.02 * before)
        unlike += [file.stem] * (not same)
    print(f"\nThis build takes {ours.seconds / theirs.seconds:.2f} of the other's time.")
    print("Its error is over 2% greater in:", ", ".join(worse) or "none")
    print("Its batch differs from its turntable in:", ", ".join(unlike) or "none")
