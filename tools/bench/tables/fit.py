"""Recovers materials from pictures of them."""

import json
import math
import random
import resource
import statistics
from collections.abc import Callable
from pathlib import Path

from bench.markdown import heading, row
from bench.peers.client import Peer
from bench.process import Json
from bench.scenes import METAL, PLASTIC, SPHERE, describe_scene
from bench.setup import Setup
from bench.timing import NO_DENOISER

SIZE, TARGET_SAMPLES = 128, 64
GOAL = {"color": 0.01, "roughness": 0.05}
START: Json = {"color": [0.5, 0.5, 0.5], "roughness": 0.7}
MOST_STEPS = 150
KEYS = {"openpbr": ("base_color", "specular_roughness")}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def recover(setup: Setup, truth: Path, material: Json, start: Json, target: Path) -> Json:
    """Fits the colour and the roughness or gloss to a picture with noise of its own."""
    color, roughness = KEYS.get(material["model"], ("color", "gloss"))
    effort = ("--size", setup.side(SIZE), "--samples", TARGET_SAMPLES, "--seed", 1000, *NO_DENOISER)
    setup.matprev("render", truth, *effort, "-o", target)
    prefix = "objects.0.material." if "objects" in json.loads(truth.read_text()) else ""
    before = children_seconds()
    run = setup.matprev(
        *("fit", truth, "--to", target, "--free", f"{color},{roughness}"),
        *("--set", f"{prefix}{color}={start['color']}"),
        *("--set", f"{prefix}{roughness}={start['roughness']}"),
        *("-o", setup.folder / "found.json"),
        statuses=(0, 1),
    )
    found = run.report["values"]
    return {
        "color": max(abs(a / b - 1) for a, b in zip(found[color], material[color], strict=True)),
        "roughness": abs(found[roughness] / material[roughness] - 1),
        "seconds": run.seconds,
        "cpu_seconds": children_seconds() - before,
    }


def percentages(errors: Json) -> list[float]:
    return [100.0 * errors[key] for key in GOAL]


def fit_table(setup: Setup) -> None:
    """the time to recover a material, beside Mitsuba's differentiable rendering"""
    heading("Sphere", "Program", "Colour error, %", "Roughness error, %", "s", "CPU s")
    for name, material in ("Metal", METAL), ("Plastic", PLASTIC):
        if not setup.wants(name):
            continue
        description = describe_scene(setup, SPHERE, material, "room.exr")
        scene = setup.write(f"{name}.json", description)
        truth = description["objects"][0]["material"]
        ours = recover(setup, scene, truth, START, setup.folder / "target.exr")
        row(name, "matprev", *percentages(ours), ours["seconds"], ours["cpu_seconds"])

        report = setup.folder / "mitsuba.json"
        with Peer("mitsuba_fit", scene, setup.side(SIZE)) as peer:
            peer.call("aim", TARGET_SAMPLES)
            peer.call("fit", START, GOAL, 2, report)  # Compiles the kernels.
            timing = peer.call("fit", START, GOAL, setup.count(MOST_STEPS), report)
        theirs = json.loads(report.read_text())
        label = f"Mitsuba, {theirs['steps']} steps"
        row(name, label, *percentages(theirs), timing.seconds, timing.cpu_seconds)


def random_trial(model: str, draw: Callable[[float, float], float]) -> tuple[Json, Json]:
    """A material, and a start from the other end of each range."""
    color = [round(draw(0.05, 0.9), 3) for _ in range(3)]
    start: Json = {"color": [0.9 if x < 0.4 else 0.05 for x in color]}
    if model in ("phong", "blinn_phong"):
        gloss = math.exp(draw(math.log(5), math.log(500)))
        material = {"model": model, "color": color, "specular": draw(0.2, 1), "gloss": gloss}
        return material, start | {"roughness": 2000 if gloss < 50 else 2}
    roughness = draw(0.1, 0.7)
    material = {"model": "openpbr", "base_color": color, "specular_roughness": roughness}
    material |= {"base_metalness": int(model == "metal")}
    return material, start | {"roughness": 0.95 if roughness < 0.4 else 0.05}


def recovery_table(setup: Setup) -> None:
    """how often a fit to a PNG finds the colour within 1% and the gloss or roughness within 5%"""
    heading("Model", "Trials", "Found", "Worst colour, %", "Worst roughness, %", "Median CPU s")
    for model in filter(setup.wants, ("phong", "blinn_phong", "plastic", "metal")):
        draw = random.Random(model).uniform
        trials = []
        for _ in range(setup.runs or setup.count(25)):
            material, start = random_trial(model, draw)
            truth = setup.write("truth.json", material)
            trials.append(recover(setup, truth, material, start, setup.folder / "target.png"))
        found = sum(all(trial[key] <= GOAL[key] for key in GOAL) for trial in trials)
        worst = {key: max(trial[key] for trial in trials) for key in GOAL}
        seconds = statistics.median(trial["cpu_seconds"] for trial in trials)
        row(model, len(trials), found, *percentages(worst), seconds)
