#!/usr/bin/python3
"""Hold each model's STL against the solid that kerf traces, by casting the same rays at both.

usage: same_solid.py KERF FILE...      OPTIONS are given to kerf, and JOBS models run at once

Each STL must be printable, and 99 rays in 100 must end at the same distance.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from mesh_facts import facts_of, is_printable, read_stl

OPTIONS = ["-D", "$rands_seed=1", *os.environ.get("OPTIONS", "").split()]
RAYS = 4000
LEAST_AGREEMENT = 0.99


def agreement(kerf: str, model: list[str], mesh: Path) -> float:
    """The share of rays that agree. `model` is a file and its options. Rays come from near the mesh, on both sides."""
    corners = np.asarray(read_stl(mesh), float)
    rng = np.random.default_rng(1)
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2
    size = np.sqrt(areas.sum())
    chosen = corners[rng.choice(len(areas), RAYS, p=areas / areas.sum())]
    points = np.einsum("ij,ijk->ik", rng.dirichlet((1, 1, 1), RAYS), chosen)
    directions = rng.normal(size=(RAYS, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    origins = points - size * rng.random((RAYS, 1)) * directions
    rays = mesh.with_name("rays")
    np.hstack([origins, np.zeros((RAYS, 1)), directions, np.full((RAYS, 1), 2 * size)]).astype("<f4").tofile(rays)

    def distances(words: list[str]) -> np.ndarray:
        hits = mesh.with_name("hits")
        subprocess.run([kerf, "cast", *words, "--rays", rays, "-o", hits], capture_output=True, check=True)
        return np.minimum(np.fromfile(hits, "<f4"), 2 * size)

    tolerance = 2e-3 * size + 1e-6 * np.abs(points).max(axis=1)
    return float(np.mean(np.abs(distances(model) - distances([str(mesh)])) <= tolerance))


def verdict_on(kerf: str, model: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        mesh = Path(folder, "solid.stl")
        run = subprocess.run(
            [kerf, "export", "-o", mesh, model, *OPTIONS], capture_output=True, text=True, errors="replace"
        )
        if run.returncode:
            return f"no solid: {run.stderr.strip()[-160:]!r}"
        try:
            share = agreement(kerf, [model, *OPTIONS], mesh)
        except subprocess.CalledProcessError as error:
            return f"FAIL: {error.stderr.strip()[-160:]!r}"
        passes = share >= LEAST_AGREEMENT and is_printable(facts_of(read_stl(mesh)))
    return f"{'ok' if passes else 'FAIL'}: {100 * share:.2f}% of rays agree"


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    kerf, *models = sys.argv[1:]
    verdicts = []
    with ThreadPoolExecutor(int(os.environ.get("JOBS", 1))) as pool:
        for model, verdict in zip(models, pool.map(lambda each: verdict_on(kerf, each), models), strict=True):
            verdicts.append(verdict.partition(":")[0])
            print(f"{model}: {verdict}", flush=True)
    print(", ".join(f"{verdicts.count(kind)} {kind}" for kind in ("ok", "FAIL", "no solid")))
    sys.exit("FAIL" in verdicts)


if __name__ == "__main__":
    main()
