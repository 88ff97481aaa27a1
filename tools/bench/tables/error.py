"""How far matprev's pictures are from the truth."""

from pathlib import Path

from bench.markdown import heading, row
from bench.peers.client import Peer
from bench.pictures import Pixels, levels_between
from bench.process import Json
from bench.scenes import SPHERE, chosen_scenes, describe_scene
from bench.setup import Setup
from bench.timing import picture, picture_job

SIZE, BLOCK = 128, 4
EXACT = ("--set", "render.exact=true")


def render(setup: Setup, scene: Path, samples: int, seed: int, *options: str) -> Pixels:
    job = picture_job("", scene, setup.side(SIZE), samples, *options)
    return picture(job.run(setup.matprev, seed))


def bias_table(setup: Setup) -> None:
    """the default picture's distance from that of `exact`"""
    heading("Scene", "Default against exact", "Exact against another seed")
    for scene in chosen_scenes(setup):
        usual = render(setup, scene, 1024, 0)
        exact, again = (render(setup, scene, 2048, seed, *EXACT) for seed in (1, 2))
        row(scene.stem, levels_between(usual, exact, BLOCK), levels_between(again, exact, BLOCK))


def mitsuba_table(setup: Setup) -> None:
    """the distance of `exact` from Mitsuba's picture"""
    materials: dict[str, Json] = {
        "Lambert": {"model": "lambert", "color": [0.6, 0.3, 0.2]},
        "Metal, roughness 0.3": {"base_color": [0.9, 0.6, 0.3], "base_metalness": 1},
        "Black plastic, roughness 0.3": {"base_color": [0, 0, 0]},
        "Blue plastic, roughness 0.3": {"base_color": [0.05, 0.25, 0.6]},
        "Glass, roughness 0.2": {"transmission_weight": 1, "specular_roughness": 0.2},
    }
    heading("Sphere", "Levels apart", "Mean, matprev over Mitsuba")
    for name in filter(setup.wants, materials):
        scene = setup.write(
            "sphere.json", describe_scene(setup, SPHERE, materials[name], "room.exr")
        )
        ours = render(setup, scene, 4096, 0, *EXACT)
        with Peer("mitsuba", scene, setup.side(SIZE)) as peer:
            theirs = picture(peer.render(1024, 0))
        row(name, levels_between(ours, theirs, BLOCK), f"{ours.mean() / theirs.mean():.3f}")
