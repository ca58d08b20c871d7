#!/usr/bin/python3
"""How soon the window follows an edit, what that uploads, and what 100,000 nodes cost. It needs xvfb and xdotool."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from make_workloads import herd, read_obj, write_stl
from screen import await_rest, virtual_screen

BENCHMARK = Path(__file__).parent.parent / "scenes" / "benchmark.json"
HERD = {
    "kerf": 1,
    "camera": {"eye": [0.3, -3.4, 1.4]},
    "materials": {"clay": {"color": [0.8, 0.5, 0.3]}},
    "lights": [{"type": "point", "position": [2, -3, 3], "intensity": 40}],
    "objects": [{"type": "file", "path": "herd.stl", "material": "clay"}, {"type": "plane", "translate": [0, 0, -1.1]}],
}
STAGES = ("rebuild", "edit_to_picture", "all_kernels", "blit")
SECTION = ["mousemove 500 600 key x", *["key Prior"] * 9]


def drive(kerf: str, file: Path, gestures: list[str], folder: Path, display: str) -> Any:
    environment = {**os.environ, "DISPLAY": display, "XDG_CONFIG_HOME": tempfile.mkdtemp(dir=folder)}
    command = [kerf, str(file), "--size", "1000x700", "--mode", "preview", "--spp", "1", "--paused", "--json"]
    viewer = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)
    for words in ["search --sync --class kerf windowfocus sleep 1", *gestures]:
        subprocess.run(["xdotool", *words.split()], env=environment, check=True)
        await_rest(viewer)
    viewer.terminate()
    return json.loads(viewer.communicate()[0])


def click(x: int, y: int) -> str:
    return f"mousemove {x} {y} sleep 0.2 click 1"


def drag(x: int, y: int) -> str:
    steps = "mousemove_relative 1 0 sleep 0.06 " * 60
    return f"mousemove {x} {y} sleep 0.2 mousedown 1 sleep 0.2 {steps}mouseup 1"


def print_edits(what: str, report: Any) -> None:
    if report["edit_upload_bytes"] == 0:
        raise SystemExit(f"{what}: the drag changed nothing")
    times = {key: round(report[key]["median_ms"], 1) for key in STAGES}
    uploaded = report["edit_upload_bytes"] / 1000
    print(f"{what}: {times} ms; {uploaded:.1f} kB uploaded; {report['compiles'] - 1} compiles after the first")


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
    parser.add_argument("--bunny", type=Path, default="/usr/share/glmark2/models/bunny.obj", help="of glmark2-data")
    arguments = parser.parse_args()
    kerf = arguments.kerf
    with tempfile.TemporaryDirectory() as name, virtual_screen(1000, 700, Path(name)) as display:
        # Open the first solid in the tree, select a cutter, drag its position in the panel, and undo that.
        gestures = [click(19, 74), click(130, 134), drag(730, 134), "key ctrl+z"]
        report = drive(kerf, BENCHMARK, gestures, Path(name), display)
        print_edits(f"dragging {report['selection']}", report)

        file = Path(name) / "herd.json"
        file.write_text(json.dumps(HERD))
        write_stl(file.with_suffix(".stl"), herd(read_obj(arguments.bunny), np.random.default_rng(1)))
        # Select the herd, open the Light panel, drag one field, and undo that, so that closing asks nothing.
        for what, y in (("color", 108), ("light", 373), ("position", 238)):
            gestures = [click(130, 54), click(780, 316), drag(790, y), "key ctrl+z"]
            report = drive(kerf, file, gestures, Path(name), display)
            print_edits(f"herd, {what}", report)
        print_edits("herd, section", drive(kerf, file, SECTION, Path(name), display))

        file = Path(name) / "plate.csg"
        file.write_text(plate(317))
        gestures = ["mousemove 130 300 click --repeat 200 --delay 20 5", click(130, 200)]
        report = drive(kerf, file, gestures, Path(name), display)
        print(f"scrolling through {317**2} rows: {report['panels']['median_ms']:.2f} ms a frame for all panels")
        print_edits("plate, section", drive(kerf, file, SECTION, Path(name), display))


if __name__ == "__main__":
    main()
