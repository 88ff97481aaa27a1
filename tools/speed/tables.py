"""Prints the benchmark's tables as Markdown. tools/benchmark-speed starts it."""

import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import CLEAN_LEVELS, FRAMES, SIZE, matprev, matprev_image
from pictures import levels_between
from scenes import Json, Scene, write_all, write_scene

PEERS = ("cycles", "mitsuba", "ospray")
FOLDER = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "matprev", "speed-scenes")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def measure(name: str, *words: object) -> None:
    python = os.environ["OSPRAY_PYTHON"] if name == "ospray" else sys.executable
    command = [python, "-B", str(Path(__file__).with_name("measure.py")), name, *map(str, words)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def ask(name: str, scene: Path, task: str, amount: float) -> Json:
    with tempfile.NamedTemporaryFile() as out:
        measure(name, scene, out.name, task, amount)
        return dict(json.loads(Path(out.name).read_text()))


def effort(result: Json) -> str:
    mark = "~" if result["extrapolated"] else ""
    return f"{mark}{result['seconds']:.2f} s ({result['samples']:.0f})"


def frames(scenes: list[Path]) -> None:
    heading("Scene", "matprev", "Cycles", "Mitsuba", "OSPRay", "Ratio")
    ratios = []
    for scene in scenes:
        results = {name: ask(name, scene, "clean", CLEAN_LEVELS) for name in ("matprev", *PEERS)}
        ratios.append(
            min(results[peer]["seconds"] for peer in PEERS) / results["matprev"]["seconds"]
        )
        row(scene.stem, *map(effort, results.values()), f"{ratios[-1]:.1f}x")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x")


def time_turntable(name: str, scene: Path, samples: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        if name == "matprev":
            options = ("--size", SIZE, "--samples", samples, "--frames", FRAMES)
            still_floor = ("--set", "objects.1.backdrop=true")
            matprev("turntable", scene, "-o", f"{folder}/####.png", *options, *still_floor)
        else:
            measure(name, scene, folder, "turn", samples)
        return time.perf_counter() - start


def turntable(scenes: list[Path]) -> None:
    """matprev takes 16 samples, and the fastest peer as many as give the same noise."""
    heading("Scene", "matprev", "Fastest peer", "Noise of each", "Ratio")
    for scene in scenes:
        noise = ask("matprev", scene, "noise", 16)["noise"]
        results = {peer: ask(peer, scene, "clean", noise) for peer in PEERS}
        peer = min((result["seconds"], name) for name, result in results.items())[1]
        samples = round(results[peer]["samples"])
        ours, theirs = time_turntable("matprev", scene, 16), time_turntable(peer, scene, samples)
        row(
            scene.stem,
            f"{ours:.1f} s (16)",
            f"{peer}: {theirs:.1f} s ({samples})",
            f"{noise:.2f}, {ask(peer, scene, 'noise', samples)['noise']:.2f}",
            f"{theirs / ours:.1f}x",
        )


def samplers(scenes: list[Path]) -> None:
    names = ("multijitter", "ldsampler", "orthogonal", "stratified", "independent")
    heading("Scene", *names)
    for scene in scenes:
        results = (ask(f"mitsuba:{name}", scene, "clean", CLEAN_LEVELS) for name in names)
        row(scene.stem, *map(effort, results))


def bias(scenes: list[Path]) -> None:
    heading("Scene", "Default against exact", "Exact against another seed")
    for scene in scenes:
        usual = matprev_image(scene, 128, 1024)[0]
        exact, again = (
            matprev_image(scene, 128, 2048, "--seed", seed, "--set", "render.exact=true")[0]
            for seed in (1, 2)
        )
        row(
            scene.stem,
            f"{levels_between(usual, exact, 4):.2f}",
            f"{levels_between(again, exact, 4):.2f}",
        )


def mitsuba(_scenes: list[Path]) -> None:
    materials: dict[str, Json] = {
        "Lambert": {"model": "lambert", "color": [0.6, 0.3, 0.2]},
        "Metal, roughness 0.3": {"base_color": [0.9, 0.6, 0.3], "base_metalness": 1},
        "Black plastic, roughness 0.3": {"base_color": [0, 0, 0]},
        "Blue plastic, roughness 0.3": {"base_color": [0.05, 0.25, 0.6]},
        "Glass, roughness 0.2": {"transmission_weight": 1, "specular_roughness": 0.2},
    }
    heading("Sphere", "Levels apart", "Mean, matprev over Mitsuba")
    for name, material in materials.items():
        sphere = {"shape": "sphere", "position": [0, 1, 0]}
        scene = write_scene(FOLDER / "agreement.json", sphere, material, "room")
        ours = matprev_image(scene, 128, 4096, "--set", "render.exact=true")[0]
        theirs = importlib.import_module("with_mitsuba").Renderer(Scene(scene), 128).render(1024, 0)
        row(name, f"{levels_between(ours, theirs, 4):.2f}", f"{ours.mean() / theirs.mean():.3f}")


def main(table: str, *names: str) -> None:
    own = write_all(FOLDER, Path(os.environ["MATPREV_BIN"]))
    usual = ["matte_knot", "plastic_knot"] if table in ("turntable", "samplers") else list(own)
    tables = {
        function.__name__: function for function in (frames, turntable, samplers, bias, mitsuba)
    }
    tables[table]([own.get(name, Path(name).resolve()) for name in names or usual])


if __name__ == "__main__":
    main(*sys.argv[1:])
