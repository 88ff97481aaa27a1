"""Time to a clean picture, beside Cycles, Mitsuba and OSPRay."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from bench.markdown import heading, row
from bench.peers.client import Peer
from bench.peers.scene import Scene
from bench.process import Failure
from bench.race import Result, error_goal, race_matprev, race_peer
from bench.scenes import chosen_scenes
from bench.setup import Setup
from bench.timing import NO_DENOISER, Job, command_job, picture_job

TITLES = {"cycles": "Cycles", "mitsuba": "Mitsuba", "ospray": "OSPRay"}
KNOTS = ("matte_knot", "plastic_knot")
SIZE, FRAMES, SAMPLES = 256, 36, 16


def race_peers(setup: Setup, scene: Path) -> dict[str, Result]:
    """OSPRay's materials have no subsurface scattering."""
    able = (name for name in setup.peers if name != "ospray" or not Scene(scene).has_subsurface)
    return {name: race_peer(setup, name, scene, setup.side(SIZE)) for name in able}


def fastest_peer(results: dict[str, Result]) -> str:
    return min(results, key=lambda name: results[name].seconds)


def frames_jobs(setup: Setup) -> Iterator[Job]:
    for scene in chosen_scenes(setup):
        yield picture_job(scene.stem, scene, setup.side(SIZE), SAMPLES)


def frames_table(setup: Setup) -> None:
    """time to a picture within 2 levels of the truth, beside Cycles, Mitsuba and OSPRay"""
    heading("Scene", "matprev", *(TITLES[name] for name in setup.peers), "Ratio")
    ratios = []
    for scene in chosen_scenes(setup):
        ours, theirs = race_matprev(setup, scene, setup.side(SIZE)), race_peers(setup, scene)
        verdict = ""
        if theirs:
            rival = theirs[fastest_peer(theirs)]
            ratios.append(ratio := rival.seconds / ours.seconds)
            verdict = f"{'' if rival.reached and ours.reached else '~'}{ratio:.1f}x"
        row(scene.stem, ours, *(theirs.get(name, "") for name in setup.peers), verdict)
    if ratios:
        print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x")


def turntable_job(setup: Setup, scene: Path, *effort: object) -> Job:
    options = ("--size", setup.side(SIZE), "--frames", setup.count(FRAMES), *effort)
    still_floor = ("--set", "objects.1.backdrop=true")
    return command_job(scene.stem, "turntable", scene, *options, *still_floor)


def turntable_jobs(setup: Setup) -> Iterator[Job]:
    for scene in chosen_scenes(setup, KNOTS):
        yield turntable_job(setup, scene, "--samples", SAMPLES, *NO_DENOISER)


def turntable_table(setup: Setup) -> None:
    """a turntable beside the fastest of those peers, each with its best setting for one frame"""
    heading("Scene", "matprev", "Fastest peer", "Ratio")
    size, frames = setup.side(SIZE), setup.count(FRAMES)
    for scene in chosen_scenes(setup, KNOTS):
        best, results = race_matprev(setup, scene, size), race_peers(setup, scene)
        if not (best.reached and results and results[fastest_peer(results)].reached):
            raise Failure(f"In {scene.stem}, one side has no clean frame to compare.")
        options = error_goal(best.trial.effort)
        ours = turntable_job(setup, scene, *options).run(setup.matprev, 0).seconds
        name, folder = fastest_peer(results), setup.new_folder()
        with Peer(name, scene, size) as peer:
            peer.set_mode(results[name].trial.mode)
            for frame in range(frames):
                peer.call("render", results[name].trial.effort, 0, folder / f"{frame + 1:04}.png")
                peer.call("turn", 360 / frames)
            theirs = peer.seconds_since_start
        row(
            scene.stem,
            f"{ours:.1f} s ({best.setting})",
            f"{TITLES[name]}: {theirs:.1f} s ({results[name].setting})",
            f"{theirs / ours:.1f}x",
        )
