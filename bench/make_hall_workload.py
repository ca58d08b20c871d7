#!/usr/bin/python3
"""Write an architectural traversal workload: a hall of long, thin triangles, as one object for each kind of part.

usage: make_hall_workload.py OUT_DIR [RAYS_ACROSS]

It has planks, posts, roof trusses, braces, cables and a curved stair with a railing, and is turned off the axes.
The files and the rays are as those of make_workloads.py.
"""

import itertools
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from make_workloads import diffuse, primary, room, unit, write_stl

Point = Sequence[float] | np.ndarray
TURN = np.radians(25)


def rod(start: Point, end: Point, radius: float, sides: int = 4) -> np.ndarray:
    """A closed prism."""
    a, b = np.array(start, float), np.array(end, float)
    across = unit(np.cross(b - a, (0, 1, 0) if abs(unit(b - a)[1]) < 0.9 else (1, 0, 0)))
    angles = 2 * np.pi * (np.arange(sides) + 0.5) / sides
    ring = radius * (np.outer(np.cos(angles), across) + np.outer(np.sin(angles), np.cross(unit(b - a), across)))
    faces = []
    for p, q in zip(ring, np.roll(ring, -1, 0), strict=True):
        faces += [(a + p, a + q, b + q), (a + p, b + q, b + p), (a, a + q, a + p), (b, b + p, b + q)]
    return np.array(faces)


def hall() -> dict[str, list[np.ndarray]]:
    """Y is up, and the hall runs along Z."""
    parts: dict[str, list[np.ndarray]] = {name: [] for name in ("planks", "posts", "trusses", "cables", "stair")}
    for x in np.linspace(-1.2, 1.2, 120):
        parts["planks"] += [rod((x, -0.8, -2), (x, -0.8, 2), 0.012)]
        parts["planks"] += [rod((x, 1.3 - 0.4 * abs(x), -2), (x, 1.3 - 0.4 * abs(x), 2), 0.008)]
    bays = np.linspace(-2, 2, 21)
    for side, z in itertools.product((-1.2, 1.2), bays):
        parts["posts"] += [rod((side, -0.8, z), (side, 0.8, z), 0.03, 32)]
        parts["trusses"] += [rod((side, 0.8, z), (0, 1.28, z), 0.015), rod((side, 0.7, z), (0, 0.7, z), 0.012)]
        for x in np.linspace(0, side, 7)[:-1]:
            parts["trusses"] += [rod((x, 0.7, z), (x + side / 6, 1.28 - 0.4 * abs(x + side / 6), z), 0.006)]
        for low, high in ((-0.8, 0.8), (0.8, -0.8)):
            parts["cables"] += [rod((side, low, z), (side, high, z - 0.2), 0.004, 12)]
        for reach in (-0.6, -0.2, 0.2, 0.6):
            parts["cables"] += [rod((side, 0.7, z), (0.3 * side, 0, z + reach), 0.002, 12)]
    treads = [(np.array((np.cos(t), 0, np.sin(t))), (0, 0.2 * t - 0.8, -0.5)) for t in np.linspace(0, 7, 160)]
    for (out, hub), (next_out, next_hub) in itertools.pairwise(treads):
        foot, next_foot, up = 0.7 * out + hub, 0.7 * next_out + next_hub, np.array((0, 0.25, 0))
        parts["stair"] += [rod(hub, foot, 0.014), rod(foot, foot + up, 0.003, 16)]
        parts["stair"] += [rod(foot + up, next_foot + up, 0.006, 16)]
    return parts


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    out = Path(sys.argv[1])
    width = int(sys.argv[2]) if len(sys.argv) > 2 else 3840
    out.mkdir(parents=True, exist_ok=True)
    turn = np.array([[np.cos(TURN), 0, np.sin(TURN)], [0, 1, 0], [-np.sin(TURN), 0, np.cos(TURN)]])
    parts = {name: np.concatenate(rods) @ turn.T for name, rods in hall().items()}
    model = np.concatenate(list(parts.values()))
    parts["room"] = room(2.5)
    for name, triangles in parts.items():
        write_stl(out / f"hall-{name}.stl", triangles)
    write_stl(out / "hall.stl", np.concatenate(list(parts.values())))
    objects = [{"type": "file", "path": f"hall-{name}.stl", "name": name} for name in parts]
    (out / "hall.json").write_text(json.dumps({"kerf": 1, "objects": objects}))
    height = width * 9 // 16
    primary(width, height).tofile(out / "hall.primary.rays")
    diffuse(model, width * height, np.random.default_rng(1)).tofile(out / "hall.diffuse.rays")


if __name__ == "__main__":
    main()
