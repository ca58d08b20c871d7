#!/usr/bin/python3
"""How soon the window follows a drag, and what a tree of 100,000 nodes costs it. It needs xvfb and xdotool."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from screen import await_rest, virtual_screen

BENCHMARK = Path(__file__).parent.parent / "scenes" / "benchmark.json"
STAGES = ("rebuild", "edit_to_picture", "all_kernels", "blit")


def drive(kerf: str, file: Path, gestures: list[str], folder: Path, display: str) -> Any:
    environment = {**os.environ, "DISPLAY": display, "XDG_CONFIG_HOME": str(folder)}
    command = [kerf, str(file), "--size", "1000x700", "--mode", "preview", "--spp", "1", "--paused", "--json"]
    viewer = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    for words in ["search --sync --class kerf windowfocus sleep 1", *gestures]:
        subprocess.run(["xdotool", *words.split()], env=environment, check=True)
        await_rest(viewer)
    viewer.terminate()
    return json.loads(viewer.communicate()[0])


def click(x: int, y: int) -> str:
    return f"mousemove {x} {y} sleep 0.2 click 1"


def plate(holes: int) -> str:
    drills = (
        f"multmatrix([[1, 0, 0, {i % holes + 1}], [0, 1, 0, {i // holes + 1}], [0, 0, 1, 0], [0, 0, 0, 1]]) "
        "{ cylinder($fn = 16, h = 1, r1 = 0.4, r2 = 0.4); }"
        for i in range(holes**2)
    )
    return f"difference() {{ cube(size = [{holes + 1}, {holes + 1}, 1]); {' '.join(drills)} }}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kerf")
    kerf = parser.parse_args().kerf
    with tempfile.TemporaryDirectory() as name, virtual_screen(1000, 700, Path(name)) as display:
        # Open the first solid in the tree, select a cutter, drag its place in the panel, and undo that.
        drag = "mousemove_relative 1 0 sleep 0.06 " * 60
        gestures = [
            click(30, 89),
            click(130, 149),
            f"mousemove 730 110 sleep 0.2 mousedown 1 sleep 0.2 {drag}mouseup 1",
        ]
        report = drive(kerf, BENCHMARK, [*gestures, "key ctrl+z"], Path(name), display)
        times = {key: round(report[key]["median_ms"], 1) for key in STAGES}
        print(f"dragging {report['selection']}: {times} ms; {report['compiles'] - 1} compiles after the first")

        file = Path(name) / "plate.csg"
        file.write_text(plate(317))
        gestures = ["mousemove 130 300 click --repeat 200 --delay 20 5", click(130, 200)]
        report = drive(kerf, file, gestures, Path(name), display)
        print(f"scrolling through {317**2} rows: {report['panels']['median_ms']:.2f} ms a frame for all panels")


if __name__ == "__main__":
    main()
