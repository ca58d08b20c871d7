#!/usr/bin/python3
"""Time how long a saved model takes to reach the screen once OpenSCAD has evaluated it.

usage: reload.py KERF MODEL.scad OLD NEW      (needs xvfb)

It opens a copy of the model in a real window, and saves it again and again with the text OLD
changed to NEW and back. The clock runs from the end of `openscad` until the screen changes.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from screen import await_rest, virtual_screen

WIDTH, HEIGHT = 1280, 800
SAVES = 9


def middle_of(screen: Path) -> np.ndarray:
    """The pixels that no panel covers."""
    pixels = np.frombuffer(screen.read_bytes()[-4 * WIDTH * HEIGHT :], "<u4").reshape(HEIGHT, WIDTH)
    return pixels[100:650, 300:960]


def settled(viewer: subprocess.Popen[bytes], screen: Path) -> np.ndarray:
    while True:
        before = middle_of(screen)
        time.sleep(1)
        await_rest(viewer)
        if np.array_equal(before, middle_of(screen)) and len(np.unique(before)) > 100:
            return before


def time_saves(kerf: str, versions: list[str], folder: Path, display: str) -> list[float]:
    model, screen, ended, openscad = (folder / name for name in ("model.scad", "Xvfb_screen0", "ended", "openscad"))
    openscad.write_text('#!/bin/sh\nopenscad "$@" && date +%s.%N > "$(dirname "$0")/ended"\n')
    openscad.chmod(0o755)
    model.write_text(versions[0])
    environment = {**os.environ, "DISPLAY": display, "XDG_CONFIG_HOME": str(folder), "KERF_OPENSCAD": str(openscad)}
    viewer = subprocess.Popen([kerf, model, "--spp", "2"], env=environment, stderr=subprocess.DEVNULL)
    times = []
    for save in range(1, SAVES + 1):
        before = settled(viewer, screen)
        model.write_text(versions[save % 2])
        while np.array_equal(before, middle_of(screen)):
            time.sleep(0.01)
        times.append(time.time() - float(ended.read_text()))
    viewer.terminate()
    return times


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    kerf, model, old, new = sys.argv[1:]
    text = Path(model).read_text()
    if old not in text:
        sys.exit(f"{model} does not contain {old}")
    with tempfile.TemporaryDirectory() as folder, virtual_screen(WIDTH, HEIGHT, Path(folder)) as display:
        times = time_saves(kerf, [text, text.replace(old, new)], Path(folder), display)
    print(f"median {statistics.median(times):.3f} s, slowest {max(times):.3f} s, of {SAVES} saves")


if __name__ == "__main__":
    main()
