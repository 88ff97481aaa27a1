"""How far matprev's exact pictures are from another renderer's."""

from bench.markdown import heading, row
from bench.peers.client import Peer
from bench.pictures import levels_between
from bench.process import Json
from bench.scenes import SPHERE, describe_scene
from bench.setup import Setup
from bench.timing import EXACT, picture, picture_job

SIZE, BLOCK = 128, 4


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
        ours = picture(picture_job("", scene, setup.side(SIZE), 4096, *EXACT).run(setup.matprev, 0))
        with Peer("mitsuba", scene, setup.side(SIZE)) as peer:
            theirs = picture(peer.render(1024, 0))
        row(name, levels_between(ours, theirs, BLOCK), f"{ours.mean() / theirs.mean():.3f}")
