#!/usr/bin/python3
"""Photons a millisecond on MCX's cube60: kerf beside MCX-CL, without and with a fluence grid of 60 voxels a side.

usage: beside_mcx.py KERF [PHOTONS]      (needs PyPI's pmcxcl)

MCX-CL takes the first OpenCL platform. If that is not the GPU, let OCL_ICD_VENDORS name its driver alone.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SCENE = Path(__file__).parent.parent / "scenes/cube60.json"
MCX = """
import sys, numpy, pmcxcl
pmcxcl.run(nphoton=int(sys.argv[1]), issave2pt=int(sys.argv[2]), issavedet=0, isreflect=0, tstart=0, tend=5e-9,
           tstep=5e-9, vol=numpy.ones((60, 60, 60), "uint8"), prop=[[0, 0, 1, 1], [0.005, 1, 0.01, 1.37]],
           srcpos=[30, 30, 0], srcdir=[0, 0, 1], issrcfrom0=1)
"""


def with_mcx(count: int, grid: bool) -> tuple[float, float]:
    """The rate and the absorbed share. Without a grid MCX-CL returns nothing, so they are read from what it prints."""
    log = subprocess.check_output([sys.executable, "-c", MCX, str(count), str(int(grid))], text=True)
    rate, absorbed = (re.findall(figure, log)[-1] for figure in (r"([\d.]+) photon/ms", r"absorbed: ([\d.]+)%"))
    return float(rate), float(absorbed) / 100


def with_kerf(kerf: str, count: int, grid: bool) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        words = [kerf, "photons", str(SCENE), "--from=0,0,-29.999", "--along=0,0,1", "--count", str(count), "--json"]
        words += ["--fluence", f"{folder}/grid.npy", "--grid", "60"] if grid else []
        report = json.loads(subprocess.check_output(words))
    return report["photons_per_ms"], report["absorbed"]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    count = int(float(sys.argv[2])) if len(sys.argv) > 2 else 100_000_000
    print("grid      kerf    MCX-CL  ratio  absorbed")
    for grid in (False, True):
        (ours, our_share), (theirs, their_share) = with_kerf(sys.argv[1], count, grid), with_mcx(count, grid)
        print(f"{grid!s:5}{ours:9.0f}{theirs:10.0f}{ours / theirs:7.2f}  {our_share:.4f} and {their_share:.4f}")


if __name__ == "__main__":
    main()
