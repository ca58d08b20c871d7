#!/usr/bin/python3
"""Time how soon the window has rebuilt an OpenSCAD model once its first parameter has moved.

usage: reload.py KERF MODEL.scad...      (needs xvfb and xdotool)

It drags that parameter to and fro in a real window. The clock runs from each new value until the scene is built.
The parameter must be a number, in no group, and the model must include nothing beside it.
"""

import re
import statistics
import sys
import tempfile
from pathlib import Path

from editing import drive
from screen import virtual_screen

MOVES = [9, 9, 9, -9, -9, -9, -9, -9, 9]
GESTURES = [
    "mousemove 760 82 sleep 0.2 mousedown 1 sleep 0.2",
    *(f"mousemove_relative -- {pixels} 0 sleep 0.1" for pixels in MOVES),
    "mouseup 1 sleep 0.2 key ctrl+z",
]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    medians = []
    print(f"{'ms':16}{'moves':>6}{'median':>8}{'slowest':>8}")
    with tempfile.TemporaryDirectory() as folder, virtual_screen(1000, 700, Path(folder)) as display:
        for model in map(Path, sys.argv[2:]):
            # With no description above it, the parameter is always at the same place.
            copy = Path(folder, model.name)
            copy.write_text(re.sub(r"(?m)^//.*", "", model.read_text()))
            times = drive(sys.argv[1], copy, GESTURES, Path(folder), display)["model_rebuilds_ms"]
            if not times:
                sys.exit(f"{model}: the drag changed nothing")
            medians.append(statistics.median(times))
            print(f"{model.stem:16}{len(times):6}{medians[-1]:8.1f}{max(times):8.1f}")
    print(f"median of the models: {statistics.median(medians):.1f} ms; slowest: {max(medians):.1f} ms")


if __name__ == "__main__":
    main()
