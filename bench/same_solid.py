#!/usr/bin/python3
"""Hold the volume of each model's STL against that which `kerf check` measures with rays.

usage: same_solid.py KERF FILE...      OPTIONS are given to kerf, and JOBS models run at once

Each STL must be printable, and the two volumes within 0.1% of each other or within the check's own error.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mesh_facts import facts_of, is_printable, read_stl

OPTIONS = ["-D", "$rands_seed=1", *os.environ.get("OPTIONS", "").split()]


def verdict_on(kerf: str, model: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        mesh = Path(folder, "solid.stl")
        runs = [
            subprocess.run([kerf, *words, model, *OPTIONS], capture_output=True, text=True, errors="replace")
            for words in (["export", "-o", str(mesh)], ["check", "--json"])
        ]
        if failed := [run for run in runs if run.returncode]:
            return f"{'no solid' if len(failed) == 2 else 'FAIL'}: {failed[0].stderr.strip()[-160:]!r}"
        facts, report = facts_of(read_stl(mesh)), json.loads(runs[1].stdout)
    difference = abs(facts["volume"] - report["volume"])
    is_same = difference <= max(1e-3 * facts["volume"], report["volume_error"])
    return f"{'ok' if is_same and is_printable(facts) else 'FAIL'}: {100 * difference / facts['volume']:.4f}% apart"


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
