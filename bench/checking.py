#!/usr/bin/python3
"""Time `kerf check`, and hold its answers against OpenSCAD's meshes.

usage: checking.py KERF FOLDER     (needs python3-numpy)

FOLDER has pairs NAME.csg and NAME.stl, as prepare_parts.sh writes them. Each difference is followed by the error that
kerf states for it. The center of mass is relative to the diagonal.
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np


def mesh_integrals(file: Path) -> tuple[float, float, np.ndarray]:
    """The volume, area and center of mass of a binary STL file."""
    records = np.fromfile(file, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("color", "<u2")], offset=84)
    a, b, c = records["corners"].astype(float).transpose(1, 0, 2)
    volumes = np.einsum("ij,ij->i", a, np.cross(b, c)) / 6
    area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    return volumes.sum(), area, volumes @ (a + b + c) / 4 / volumes.sum()


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(f"{'':12}{'build ms':>9}{'check ms':>9}{'volume %':>17}{'area %':>17}{'center %':>17}{'thinnest':>10}")
    for model in sorted(Path(sys.argv[2]).glob("*.csg")):
        report = json.loads(subprocess.check_output([sys.argv[1], "check", model, "--json"]))
        volume, area, center = mesh_integrals(model.with_suffix(".stl"))
        diagonal = np.linalg.norm(np.subtract(report["bounds"]["high"], report["bounds"]["low"]))
        line = f"{model.stem:12}{report['build_ms']:9.0f}{report['check_ms']:9.0f}"
        for key, truth, scale in (
            ("volume", volume, volume),
            ("area", area, area),
            ("center_of_mass", center, diagonal),
        ):
            difference = np.abs(np.subtract(report[key], truth)).max()
            line += f"{100 * difference / scale:9.4f} ({100 * report[key + '_error'] / scale:5.3f})"
        print(f"{line}{report['walls']['thinnest'] or 0:10.4f}", flush=True)


if __name__ == "__main__":
    main()
