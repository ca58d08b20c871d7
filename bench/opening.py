#!/usr/bin/python3
"""Time how long OpenSCAD models take to open, with kerf's own evaluator and with the user's openscad.

usage: opening.py KERF MODEL.scad... [--other KERF]      (needs openscad)

Opening runs from the file to a built scene. The other way is `--openscad`, or another
build of kerf. Evaluating is the whole of `kerf export -o x.csg`, beside the whole of `openscad -o x.csg`.
"""

import argparse
import json
import os
import statistics
import struct
import subprocess
import tempfile
import time
from pathlib import Path

RUNS = 3


def opening_ms(command: list[str], model: Path, folder: Path) -> float:
    cast = [command[0], "cast", str(model), *command[1:], "--rays", f"{folder}/rays", "-o", f"{folder}/hits", "--json"]
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    report = json.loads(subprocess.run(cast, env=environment, capture_output=True, check=True).stdout)
    return float(report["load_ms"] + report["build_ms"])


def running_ms(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True)
    return 1e3 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kerf")
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--other")
    options = parser.parse_args()
    ways = [[options.kerf], [options.other] if options.other else [options.kerf, "--openscad"]]
    gains = []
    print(f"{'ms, best of ' + str(RUNS):24}{'opening':>9}{'other':>9}{'':7}{'evaluating':>11}{'openscad':>9}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "rays").write_bytes(struct.pack("<8f", 0, 0, 0, 0, 0, 0, 1, 1))
        for model in options.models:
            own, other = (min(opening_ms(way, model, folder) for _ in range(RUNS)) for way in ways)
            ours, theirs = (
                min(running_ms([*program, model, "-o", folder / "x.csg"]) for _ in range(RUNS))
                for program in ([options.kerf, "export"], ["openscad"])
            )
            gains.append((other / own, theirs / ours))
            row = f"{model.stem:24}{own:9.1f}{other:9.1f}{other / own:6.1f}x"
            print(f"{row}{ours:11.1f}{theirs:9.1f}{theirs / ours:6.1f}x")
    opening, evaluating = (statistics.geometric_mean(column) for column in zip(*gains, strict=True))
    print(f"{'geometric mean':42}{opening:6.1f}x{evaluating:26.1f}x")


if __name__ == "__main__":
    main()
