#!/usr/bin/python3
"""Time reading a large mesh in each format, beside Assimp.

usage: reading.py MESH_READING [TRIANGLES]      (the program in peers/; needs python3-numpy)

The mesh is a grid with random heights, of 5 million triangles unless said. Extra memory is the peak less what stays.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

RUNS = 3


def write_files(folder: Path, triangles: int) -> list[Path]:
    side = round((triangles / 2) ** 0.5) + 1
    rows, columns = np.divmod(np.arange(side * side), side)
    points = np.stack([columns, rows, np.random.default_rng(1).random(side * side)], 1).astype("<f4")
    first = np.flatnonzero((rows < side - 1) & (columns < side - 1))[:, None]
    faces = (first + np.array([0, 1, side + 1, 0, side + 1, side])).reshape(-1, 3)

    records = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("color", "<u2")])
    records["corners"] = points[faces]
    (folder / "grid.stl").write_bytes(bytes(80) + len(faces).to_bytes(4, "little") + records.tobytes())

    lists = np.zeros(len(faces), [("count", "u1"), ("indices", "<i4", 3)])
    lists["count"], lists["indices"] = 3, faces
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header", ""]
    (folder / "grid.ply").write_bytes("\n".join(header).encode() + points.tobytes() + lists.tobytes())

    with (folder / "grid.obj").open("w") as text:
        np.savetxt(text, points, "v %.6f %.6f %.6f")
        np.savetxt(text, faces + 1, "f %d %d %d")
    return [folder / f"grid.{extension}" for extension in ("stl", "ply", "obj")]


def best_run(program: str, reader: str, file: Path) -> list[float]:
    lines = [subprocess.check_output([program, reader, file]) for _ in range(RUNS)]
    return min([float(word) for word in line.split()] for line in lines)


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    print(f"{'best of ' + str(RUNS):10}{'MB':>6}{'kerf ms':>9}{'Assimp ms':>11}{'ratio':>7}{'extra memory / size':>21}")
    with tempfile.TemporaryDirectory() as folder:
        for file in write_files(Path(folder), int(sys.argv[2]) if sys.argv[2:] else 5_000_000):
            ms, peak, kept = best_run(sys.argv[1], "kerf", file)
            other, size = best_run(sys.argv[1], "assimp", file)[0], file.stat().st_size
            extra = 1024 * (peak - kept) / size
            print(f"{file.name:10}{size / 1e6:6.0f}{ms:9.0f}{other:11.0f}{other / ms:7.1f}{extra:21.2f}", flush=True)


if __name__ == "__main__":
    main()
