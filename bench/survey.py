#!/usr/bin/env python3
"""Open and export many OpenSCAD models with kerf and with a peer, and compare the solids and the times.

usage: survey.py KERF TRACER OUT_DIR FILE.scad...
       survey.py SURVEY.jsonl...                        only sums up

The peer is the OpenSCAD snapshot that SNAPSHOT names, or else manifold_peer.py. Both mesh with Manifold. It writes
OUT_DIR/survey.jsonl, a row a model, and keeps the peer's meshes there. TRACER, such as embree_peer, traces those. Of
20,000 rays, `differ` is the share that kerf answers otherwise, by over a thousandth of the diagonal. A model that calls
`rands` with no seed is timed, and not compared. An export is timed as a whole process, less the time of `--version`.

Run it with no `openscad` on PATH and an empty cache. OPTIONS are given to kerf, each step gets LIMIT seconds
(default 60), and EXPORT=0 leaves kerf's STL out.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from mesh_facts import facts_of, is_printable, read_stl

Row = dict[str, Any]
RAYS = 20_000
LIMIT = float(os.environ.get("LIMIT", 60))
OPTIONS = os.environ.get("OPTIONS", "").split()


def timed(*command: object) -> tuple[subprocess.CompletedProcess[str], float]:
    words, start = [str(word) for word in command], time.perf_counter()
    try:
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", timeout=LIMIT)
    except subprocess.TimeoutExpired:
        done = subprocess.CompletedProcess(words, 124, "", f"no answer in {LIMIT:g} s")
    return done, time.perf_counter() - start


def complaint(done: subprocess.CompletedProcess[str]) -> str:
    return f"exit {done.returncode}: {' '.join(done.stderr.strip().splitlines()[-2:])[-240:]}"


def rays_at(triangles: np.ndarray) -> tuple[np.ndarray, float]:
    diagonal = float(np.linalg.norm(triangles.max((0, 1)) - triangles.min((0, 1))))
    areas = np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1)
    rng = np.random.default_rng(7)
    aimed = triangles[rng.choice(len(areas), RAYS, p=areas / areas.sum())]
    directions = rng.normal(size=(RAYS, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    targets = np.einsum("nk,nkd->nd", rng.dirichlet((1, 1, 1), RAYS), aimed)
    rays = np.zeros((RAYS, 8), "<f4")
    rays[:, 0:3] = targets - directions * rng.uniform(0.05, 1.5, (RAYS, 1)) * diagonal
    rays[:, 4:7], rays[:, 7] = directions, 1e30
    return rays, diagonal


def timed_with_memory(mesh: Path, *command: object) -> tuple[subprocess.CompletedProcess[str], float, float]:
    """The last is the peak of resident memory, in MB, by GNU time."""
    log = mesh.with_suffix(".memory")
    done, seconds = timed("/usr/bin/time", "-f", "%M", "-o", log, "/usr/bin/timeout", LIMIT, *command)
    return done, seconds, 0 if done.returncode else int(log.read_text()) / 1024


def mesh_with(program: str, *words: object, mesh: Path) -> Row:
    start = min(timed_with_memory(mesh, program, "--version")[1] for _ in range(3))
    done, seconds, megabytes = timed_with_memory(mesh, program, *words, "-o", mesh)
    if done.returncode:
        return {"error": complaint(done)}
    return facts_of(read_stl(mesh)) | {"seconds": max(seconds - start, 0.002), "megabytes": megabytes}


def mesh_with_peer(model: Path, mesh: Path) -> Row:
    if snapshot := os.environ.get("SNAPSHOT"):
        return mesh_with(snapshot, model, "--enable=roof", "--enable=textmetrics", "--export-format=binstl", mesh=mesh)
    script = Path(__file__).with_name("manifold_peer.py")
    done, _, megabytes = timed_with_memory(mesh, sys.executable, script, model, mesh)
    if done.returncode:
        return {"error": complaint(done)}
    return facts_of(read_stl(mesh)) | {"seconds": float(done.stdout.split()[-1]), "megabytes": megabytes}


def trace(kerf: str, tracer: str, model: Path, stem: Path, has_mesh: bool) -> Row:
    mesh, rays, hits = (Path(f"{stem}.{kind}") for kind in ("stl", "rays", "hits"))
    cast, diagonal = rays_at(read_stl(mesh)) if has_mesh else (np.array([[0, 0, 0, 0, 0, 0, 1, 1e30]], "<f4"), 0)
    cast.tofile(rays)
    done, _ = timed(kerf, "cast", model, *OPTIONS, "--rays", rays, "-o", hits, "--json")
    if done.returncode:
        return {"error": complaint(done)}
    report = json.loads(done.stdout)
    row = {"seconds": (report["load_ms"] + report["build_ms"]) / 1000, "load_seconds": report["load_ms"] / 1000}
    if has_mesh and timed(tracer, mesh, rays)[0].returncode == 0:
        expected = np.fromfile(next(stem.parent.glob(f"{stem.name}.rays.*.hits")), "<f4")
        row["differ"] = float(1 - np.isclose(np.fromfile(hits, "<f4"), expected, rtol=0, atol=diagonal / 1000).mean())
    return row


def survey(kerf: str, tracer: str, model: Path, stem: Path) -> Row:
    def tree() -> int:
        path = Path(f"{stem}.csg")
        return 0 if timed(kerf, "export", model, *OPTIONS, "-o", path)[0].returncode else hash(path.read_bytes())

    row: Row = {"model": str(model), "stem": stem.name, "random": tree() != tree()}
    row["peer"] = mesh_with_peer(model, Path(f"{stem}.stl"))
    row["open"] = trace(kerf, tracer, model, stem, row["peer"].get("area", 0) > 0)
    if os.environ.get("EXPORT") != "0":
        row["export"] = mesh_with(kerf, "export", model, *OPTIONS, mesh=Path(f"{stem}.kerf.stl"))
    return row


def geometric_mean(values: np.ndarray) -> float:
    return float(np.exp(np.log(values).mean())) if len(values) else np.nan


def sum_up(rows: list[Row]) -> None:
    solids = [row for row in rows if row["peer"].get("triangles")]
    printable = sum(is_printable(row["peer"]) for row in solids)
    print(f"The peer meshes {len(solids)} of {len(rows)}, {printable} of them printable")
    for step in ("open", "export"):
        done = [row for row in solids if "seconds" in row.get(step, {})]
        if not done:
            continue
        ours, theirs = (np.array([row[key]["seconds"] for row in done]) for key in (step, "peer"))
        gains, slow = theirs / ours, theirs > 0.1
        fixed = [row for row in done if not row["random"]]
        if step == "open":
            alike = sum(row["open"].get("differ", 1) < 0.002 for row in fixed)
        else:
            alike = sum(np.isclose(row[step].get("volume", 0), row["peer"]["volume"], rtol=1e-3) for row in fixed)
        print(f"kerf {step}: {len(done)} of those, {alike} of {len(fixed)} alike")
        print(f"  {geometric_mean(gains):.2f}x its speed, {geometric_mean(gains[slow]):.2f}x where it takes over 0.1 s")
        print(f"  over twice its time on {((gains < 0.5) & (ours > 0.05)).sum()}; worst {ours.max():.1f} s")
        if step == "export":
            triangles = np.array([row[step]["triangles"] / row["peer"]["triangles"] for row in done])
            print(f"  {sum(is_printable(row[step]) for row in done)} printable")
            print(f"  {geometric_mean(triangles):.2f} times its triangles")
            memory = np.array([row[step]["megabytes"] / row["peer"]["megabytes"] for row in done])
            print(f"  {geometric_mean(memory):.2f} times its peak memory; at worst {memory.max():.2f} times")


def main() -> None:
    if sys.argv[1:] and all(name.endswith(".jsonl") for name in sys.argv[1:]):
        return sum_up([json.loads(line) for name in sys.argv[1:] for line in Path(name).read_text().splitlines()])
    if len(sys.argv) < 5:
        sys.exit(__doc__)
    kerf, tracer, out, *models = sys.argv[1:]
    Path(out).mkdir(parents=True, exist_ok=True)
    rows = []
    with open(f"{out}/survey.jsonl", "w") as log:
        for number, model in enumerate(map(Path, models)):
            rows.append(survey(kerf, tracer, model, Path(out) / f"{number:03}-{model.stem.replace('.', '_')}"))
            print(json.dumps(rows[-1]), file=log, flush=True)
    sum_up(rows)


if __name__ == "__main__":
    main()
