"""Time to a clean frame, beside Cycles, Mitsuba and OSPRay."""

import statistics
from collections.abc import Iterator
from pathlib import Path

from bench.convergence import CLEAN_LEVELS, Effort, effort_for, noise_at, with_matprev, with_peer
from bench.markdown import heading, row
from bench.peers.client import Peer
from bench.scenes import chosen_scenes
from bench.setup import Setup
from bench.timing import Job, command_job, picture_job

PEERS = ("cycles", "mitsuba", "ospray")
KNOTS = ("matte_knot", "plastic_knot")
SIZE, FRAMES, SAMPLES = 256, 36, 16


def peer_effort(setup: Setup, name: str, scene: Path, levels: float, *options: str) -> Effort:
    with Peer(name, scene, setup.side(SIZE), *options) as peer:
        return effort_for(with_peer(peer), levels)


def frames_jobs(setup: Setup) -> Iterator[Job]:
    for scene in chosen_scenes(setup):
        yield picture_job(scene.stem, scene, setup.side(SIZE), SAMPLES)


def frames_table(setup: Setup) -> None:
    """time to a clean frame, beside Cycles, Mitsuba and OSPRay"""
    heading("Scene", "matprev", "Cycles", "Mitsuba", "OSPRay", "Ratio")
    ratios = []
    for scene in chosen_scenes(setup):
        ours = effort_for(with_matprev(setup.matprev, scene, setup.side(SIZE)), CLEAN_LEVELS)
        theirs = [peer_effort(setup, name, scene, CLEAN_LEVELS) for name in PEERS]
        ratios.append(min(effort.seconds for effort in theirs) / ours.seconds)
        row(scene.stem, ours, *theirs, f"{ratios[-1]:.1f}x")
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):.1f}x")


def turntable_job(setup: Setup, scene: Path) -> Job:
    options = ("--size", setup.side(SIZE), "--samples", SAMPLES, "--frames", setup.count(FRAMES))
    still_floor = ("--set", "objects.1.backdrop=true")
    return command_job(scene.stem, "turntable", scene, *options, *still_floor)


def turntable_jobs(setup: Setup) -> Iterator[Job]:
    return (turntable_job(setup, scene) for scene in chosen_scenes(setup, KNOTS))


def turntable_table(setup: Setup) -> None:
    """a turntable, beside the fastest of those peers at the same noise"""
    heading("Scene", "matprev", "Fastest peer", "Noise of each", "Ratio")
    size, frames = setup.side(SIZE), setup.count(FRAMES)
    for scene in chosen_scenes(setup, KNOTS):
        our_noise = noise_at(with_matprev(setup.matprev, scene, size), SAMPLES)
        ours = turntable_job(setup, scene).run(setup.matprev, 0).seconds
        efforts = {name: peer_effort(setup, name, scene, our_noise) for name in PEERS}
        name = min(PEERS, key=lambda name: efforts[name].seconds)
        samples, folder = round(efforts[name].samples), setup.new_folder()
        with Peer(name, scene, size) as peer:
            for frame in range(frames):
                peer.call("render", samples, 0, folder / f"{frame + 1:04}.png")
                peer.call("turn", 360 / frames)
            theirs = peer.seconds_since_start
            their_noise = noise_at(peer.render, samples)
        row(
            scene.stem,
            f"{ours:.1f} s ({SAMPLES})",
            f"{name}: {theirs:.1f} s ({samples})",
            f"{our_noise:.2f}, {their_noise:.2f}",
            f"{theirs / ours:.1f}x",
        )


def samplers_table(setup: Setup) -> None:
    """Mitsuba's time to a clean frame with each of its samplers"""
    samplers = ("multijitter", "ldsampler", "orthogonal", "stratified", "independent")
    heading("Scene", *samplers)
    for scene in chosen_scenes(setup, KNOTS):
        row(scene.stem, *(peer_effort(setup, "mitsuba", scene, CLEAN_LEVELS, s) for s in samplers))
