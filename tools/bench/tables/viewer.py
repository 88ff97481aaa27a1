"""`matprev view`, driven with the requests that its page makes while a slider is dragged."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np

from bench.markdown import heading, row
from bench.process import ROOT, Failure, Matprev, wait_for
from bench.setup import Setup
from bench.timing import Job, Timing

# Long enough that each change interrupts a picture that is being refined.
PAUSE_SECONDS = 0.2


@dataclass
class Slider:
    material: str
    parameter: str
    low: float
    high: float


SLIDERS = {
    "half_lambert": Slider("half_lambert.json", "desaturate", 0, 1),
    "car_paint": Slider("car_paint.json", "specular_roughness", 0.1, 0.7),
    "toon_ramp, a shader": Slider("shaders/toon_ramp.json", "properties/_Spot", 0, 0.1),
}


@contextmanager
def viewer(matprev: Matprev, slider: Slider, size: int) -> Iterator[Callable[[float], None]]:
    """Yields a function that moves the slider and fetches the new picture."""
    material = ROOT / "materials" / slider.material
    options = ("--size", size, "--port", 0, "--no-open", "--json")
    with matprev.started("view", material, *options) as lines:
        url = urlsplit(json.loads(wait_for(lines, "{"))["url"])
        with closing(HTTPConnection(url.netloc, timeout=60)) as connection:
            ticket = 0

            def request(method: str, path: str, body: bytes | None = None) -> bytes:
                headers = {"Content-Type": "application/json"} if body else {}
                connection.request(method, url.path + path, body, headers)
                response = connection.getresponse()
                if response.status >= 300:
                    raise Failure(f"{path}: {response.status} {response.read().decode()}")
                return response.read()

            def move(value: float) -> None:
                nonlocal ticket
                ticket += 1
                edits = {"edits": {f"/objects/0/material/{slider.parameter}": value}}
                request("POST", f"show?side=0&ticket={ticket}", json.dumps(edits).encode())
                header = json.loads(request("GET", "frame?side=0&after=0").partition(b"\n")[0])
                if header["ticket"] != ticket or header["fault"]:
                    raise Failure(f"the viewer did not show the change: {header}")

            move(slider.high)  # Loads the scene.
            yield move


def drag(setup: Setup, matprev: Matprev, slider: Slider, pause: float) -> list[float]:
    """The seconds from each change until its picture has arrived."""
    delays = []
    with viewer(matprev, slider, setup.side(512)) as move:
        for value in np.linspace(slider.low, slider.high, max(3, setup.count(60))):
            time.sleep(pause)
            start = time.perf_counter()
            move(value)
            delays.append(time.perf_counter() - start)
    return delays


def viewer_jobs(setup: Setup) -> Iterator[Job]:
    def job(name: str) -> Job:
        return Job(name, lambda matprev, _seed: Timing(sum(drag(setup, matprev, SLIDERS[name], 0))))

    return map(job, SLIDERS)


def viewer_table(setup: Setup) -> None:
    """the delay of the viewer's sliders, and its pictures a second"""
    heading("Material", "Delay, ms", "Worst, ms", "Pictures a second")
    for name in filter(setup.wants, SLIDERS):
        delays = drag(setup, setup.matprev, SLIDERS[name], PAUSE_SECONDS)
        rate = 1 / statistics.mean(drag(setup, setup.matprev, SLIDERS[name], 0))
        row(name, round(1000 * statistics.median(delays)), round(1000 * max(delays)), round(rate))
