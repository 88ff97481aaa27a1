"""Serves one peer in a process of its own, as the peers' libraries cannot share one.

Takes PEER SCENE SIZE [OPTION...]. Each line of stdin is a JSON list: a method of the peer's
Renderer and its arguments, and for `render` the file to write. The reply is the seconds it took,
by the clock and on all processors.
"""

import importlib
import json
import os
import sys
import time
from pathlib import Path

from bench.peers.scene import Scene
from bench.pictures import save


def main(name: str, scene: str, size: str, *options: str) -> None:
    # The peers print their progress on stdout.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    module = importlib.import_module(f"bench.peers.{name}")
    renderer = module.Renderer(Scene(Path(scene)), int(size), *options)
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        file = arguments.pop() if method == "render" else None
        start, cpu_start = time.perf_counter(), time.process_time()
        result = getattr(renderer, method)(*arguments)
        seconds = time.perf_counter() - start, time.process_time() - cpu_start
        if file:
            save(Path(file), result)
        print(*seconds, file=replies, flush=True)


main(*sys.argv[1:])
