#!/usr/bin/python3
"""Say whose fault each wrong ray of compare.py is, from the peer's own mesh.

usage: wrong_rays.py PEER WORKLOAD_DIR       after compare.py has left its hits there

A mesh that OpenSCAD exports may have triangles that bound nothing: pairs that lie on each other and face opposite ways,
or the inner faces of shells that overlap. A peer hits those. This finds all of a ray's crossings in doubles, and takes
the first at which the winding number goes between solid and empty. The mesh is at fault if that is kerf's hit.
"""

import sys
from pathlib import Path

import numpy as np
from compare import TOLERANCE, are_decided, trace_with_peer
from make_part_workloads import read_stl

COINCIDENT = 1e-6
MOST_RAYS = 200


def crossings(triangles: np.ndarray, ray: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Distances in order, and 1 for each exit and -1 for each entry (Moeller and Trumbore)."""
    origin, direction = ray[0:3], ray[4:7]
    first, second = triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]
    normals, offsets = np.cross(first, second), origin - triangles[:, 0]
    facing, moments = normals @ direction, np.cross(direction, offsets)
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v = (second * moments).sum(1) / facing, -(first * moments).sum(1) / facing
        t = -(normals * offsets).sum(1) / facing
        hit = np.flatnonzero((u >= 0) & (v >= 0) & (u + v <= 1) & (t > ray[3]))
    hit = hit[np.argsort(t[hit])]
    return t[hit], np.sign(facing[hit])


def first_boundary(triangles: np.ndarray, ray: np.ndarray) -> float:
    distances, signs = crossings(triangles, ray)
    # The last crossing is with the room, and the winding number is zero before it.
    before = np.cumsum(signs[-2::-1])[::-1]
    is_solid = np.append(before != 0, False)
    is_gap = np.diff(distances) > COINCIDENT
    changes = np.flatnonzero((is_solid[1:] != is_solid[0]) & is_gap)
    return float(distances[changes[0] if len(changes) else -1])


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    peer, unexplained = sys.argv[1], 0
    print("workload                 wrong  checked  the mesh's fault")
    for file in sorted(Path(sys.argv[2]).glob("*.rays")):
        mesh = file.with_suffix("").with_suffix(".stl")
        rays, found = np.fromfile(file, "<f4").reshape(-1, 8), np.fromfile(f"{file}.kerf.hits", "<f4")
        _, expected = trace_with_peer(peer, mesh, file)
        differ = np.flatnonzero(~np.isclose(found, expected, rtol=0, atol=TOLERANCE))
        wrong = differ[are_decided(peer, mesh, rays[differ], expected[differ])]
        if not len(wrong):
            continue
        checked, triangles = wrong[:MOST_RAYS], read_stl(mesh)
        boundaries = [first_boundary(triangles, ray) for ray in rays[checked].astype(float)]
        explained = np.isclose(found[checked], boundaries, rtol=0, atol=TOLERANCE).sum()
        unexplained += len(checked) - explained
        print(f"{file.stem:24} {len(wrong):5} {len(checked):8} {explained:17}", flush=True)
    sys.exit(f"{unexplained} wrong rays are kerf's fault" if unexplained else 0)


if __name__ == "__main__":
    main()
