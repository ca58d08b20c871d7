#!/usr/bin/python3
"""Write the fixed traversal workloads: two triangle scenes and two ray sets for each.

usage: make_workloads.py BUNNY_OBJ OUT_DIR [RAYS_ACROSS]

BUNNY_OBJ is the Stanford bunny of Debian's glmark2-data (models/bunny.obj).
For NAME in bunny (70k triangles) and herd (4.5M), it writes NAME.stl (binary),
NAME.primary.rays and NAME.diffuse.rays, and for kerf NAME.json: the same triangles as two objects,
the model and the closed room that it stands in, as in any rendered scene. Every
ray hits. A ray is 8 little-endian float32: origin, tmin, direction, tmax.
RAYS_ACROSS is 3840 (8.3M rays a set) for a GPU; take 1280 for a CPU.
"""

import itertools
import json
import sys
from pathlib import Path

import numpy as np


def read_obj(path: Path) -> np.ndarray:
    rows = [line.split() for line in path.read_text().splitlines() if line.strip()]
    points = np.array([r[1:4] for r in rows if r[0] == "v"], float)
    faces = np.array([[int(w.split("/")[0]) - 1 for w in r[1:4]] for r in rows if r[0] == "f"])
    points -= (points.min(0) + points.max(0)) / 2
    return (points / np.abs(points).max())[faces]


def room(half: float) -> np.ndarray:
    corners = np.array(list(itertools.product((-half, half), repeat=3)))
    quads = [(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)]
    return corners[np.array([t for a, b, c, d in quads for t in ((a, b, c), (a, c, d))])]


def unit(v: np.ndarray) -> np.ndarray:
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def herd(bunny: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    copies = []
    for cell in itertools.product(range(4), repeat=3):
        turn, _ = np.linalg.qr(rng.normal(size=(3, 3)))
        turn *= np.linalg.det(turn)
        copies.append((bunny @ turn.T + (np.array(cell) - 1.5) * 2.2) / 4.4)
    return np.concatenate(copies)


def pack(origins: np.ndarray, directions: np.ndarray) -> np.ndarray:
    rays = np.zeros((len(directions), 8), "<f4")
    rays[:, 0:3], rays[:, 4:7], rays[:, 7] = origins, unit(directions), 1e30
    return rays


def primary(width: int, height: int) -> np.ndarray:
    """Pinhole camera rays in 8x8 tiles."""
    y, x = (grid.reshape(height // 8, 8, width // 8, 8).swapaxes(1, 2).ravel() for grid in np.mgrid[:height, :width])
    across, up = (x + 0.5 - width / 2) / height, (height / 2 - y - 0.5) / height
    return pack(np.array([0.1, 0.05, 2.4]), np.stack([across, up, np.full(x.shape, -1.3)], 1))


def diffuse(triangles: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Cosine-distributed rays that leave random points of the models, in random order."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    picked = rng.choice(len(triangles), count, p=areas / areas.sum())
    points = np.einsum("nk,nkd->nd", rng.dirichlet((1, 1, 1), count), triangles[picked])
    normal = unit(normals[picked])
    return pack(points + 1e-4 * normal, normal + 0.999 * unit(rng.normal(size=(count, 3))))


def write_stl(path: Path, triangles: np.ndarray) -> None:
    records = np.zeros(len(triangles), [("normal", "<f4", 3), ("points", "<f4", (3, 3)), ("spare", "<u2")])
    records["points"] = triangles
    path.write_bytes(bytes(80) + len(records).to_bytes(4, "little") + records.tobytes())


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    bunny, out = read_obj(Path(sys.argv[1])), Path(sys.argv[2])
    width = int(sys.argv[3]) if len(sys.argv) > 3 else 3840
    height = width * 9 // 16
    rng = np.random.default_rng(1)
    out.mkdir(parents=True, exist_ok=True)
    write_stl(out / "room.stl", room(2.5))
    for name, models in (("bunny", bunny), ("herd", herd(bunny, rng))):
        write_stl(out / f"{name}.stl", np.concatenate([models, room(2.5)]))
        write_stl(out / f"{name}-alone.stl", models)
        objects = [{"type": "file", "path": path} for path in (f"{name}-alone.stl", "room.stl")]
        (out / f"{name}.json").write_text(json.dumps({"kerf": 1, "objects": objects}))
        primary(width, height).tofile(out / f"{name}.primary.rays")
        diffuse(models, width * height, rng).tofile(out / f"{name}.diffuse.rays")


if __name__ == "__main__":
    main()
