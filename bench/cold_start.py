#!/usr/bin/env python3
"""Time `kerf view` from the command to a model's first picture, with every cache of compiled kernels empty.

usage: cold_start.py KERF MODEL [OPTION...]

These are whole processes that close after one frame, so they include the driver's start and end. A window that stays
open shows `preview` first, whatever its mode.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = 3
CACHES = ("HOME", "XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH")


def seconds_to_picture(command: list[str], cache: str) -> float:
    environment = {**os.environ, "SDL_VIDEODRIVER": "offscreen", **dict.fromkeys(CACHES, cache)}
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for mode in ("preview", "path"):
        command = [sys.argv[1], "view", *sys.argv[2:], "--mode", mode, "--size", "640x400", "--exit-after", "1"]
        runs = []
        for _ in range(RUNS):
            with tempfile.TemporaryDirectory() as cache:
                runs.append([seconds_to_picture(command, cache), seconds_to_picture(command, cache)])
        cold, warm = (statistics.median(times) for times in zip(*runs, strict=True))
        print(f"{mode}: {cold:.2f} s, and {warm:.2f} s the next time", flush=True)


if __name__ == "__main__":
    main()
