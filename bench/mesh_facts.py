#!/usr/bin/python3
"""What a slicer finds in an STL: points are joined where their float32 coordinates are equal.

usage: mesh_facts.py FILE.stl...

`open_edges` are used more often in one direction than in the other. `shared_edges` have over two triangles, as where
two cubes touch along an edge. `degenerate` triangles have a corner twice. A printable mesh has none of the three.
"""

import json
import re
import sys
from pathlib import Path

import numpy as np

RECORD = np.dtype([("normal", "<f4", 3), ("points", "<f4", (3, 3)), ("spare", "<u2")])


def read_stl(path: Path) -> np.ndarray:
    data = path.read_bytes()
    if len(data) == 84 + RECORD.itemsize * int.from_bytes(data[80:84], "little"):
        return np.frombuffer(data, RECORD, offset=84)["points"].astype(float)
    return np.array(re.findall(rb"vertex\s+(\S+)\s+(\S+)\s+(\S+)", data), "f4").reshape(-1, 3, 3).astype(float)


def facts_of(triangles: np.ndarray) -> dict[str, float]:
    if not len(triangles):
        return {"triangles": 0}
    corners = np.unique(triangles.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)[1].reshape(-1, 3)
    degenerate = (corners == np.roll(corners, 1, axis=1)).any(axis=1)
    tails, heads = corners[~degenerate].ravel(), np.roll(corners[~degenerate], -1, axis=1).ravel()
    keys = np.minimum(tails, heads) * (corners.max() + 1) + np.maximum(tails, heads)
    _, edge, uses = np.unique(keys, return_inverse=True, return_counts=True)
    a, b, c = (triangles - triangles.mean((0, 1))).transpose(1, 0, 2)
    return {
        "triangles": len(triangles),
        "volume": float((a * np.cross(b, c)).sum() / 6),
        "area": float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2),
        "open_edges": int(np.count_nonzero(np.bincount(edge, np.sign(heads - tails)))),
        "shared_edges": int((uses > 2).sum()),
        "degenerate": int(degenerate.sum()),
    }


def is_printable(facts: dict[str, float]) -> bool:
    return facts["triangles"] > 0 and not (facts["open_edges"] or facts["shared_edges"] or facts["degenerate"])


if __name__ == "__main__":
    for name in sys.argv[1:] or sys.exit(__doc__):
        print(name, json.dumps(facts_of(read_stl(Path(name)))))
