#!/usr/bin/python3
"""Plant five causes of a slow frame on an NVIDIA GPU, and see whether `kerf compare` names each from the result files.

usage: causes.py KERF SLOW_LAUNCH_SO FOLDER      (the result files are left in FOLDER)
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

KERNELS = Path(__file__).parent.parent / "kernels"

# Each is a file, a text in it, and what replaces that.
Edit = tuple[str, str, str]
NARROW_LOADS: list[Edit] = [
    (
        "geometry/bvh.cl",
        f"node->spans[{axis}]",
        "(float4)(" + ", ".join(f"((volatile const global float*)node)[{4 * axis + i}]" for i in range(4)) + ")",
    )
    for axis in range(3)
]
# 64 sums stay alive through the steps of every traversal, and are then used in a way that all but never matters.
SPILLS: list[Edit] = [
    ("geometry/traverse.cl", "  // Unrolling pays", "  float held[64] = {0};\n  // Unrolling pays"),
    (
        "geometry/traverse.cl",
        "tmin, tmax, stack);\n  }\n",
        """tmin, tmax, stack);
#pragma unroll
    for (int i = 0; i < 64; ++i) held[i] += as_float(ref + i);
  }
  uint mixed = 0;
#pragma unroll
  for (int i = 0; i < 64; ++i) mixed = 31 * mixed + as_uint(held[i]);
  if (mixed == 0x12345677 && ref < REF_INSTANCE) ref = pop(stack);
""",
    ),
]


def edited_kernels(folder: Path, edits: list[Edit]) -> list[str]:
    shutil.copytree(KERNELS, folder, dirs_exist_ok=True)
    for name, old, new in edits:
        text = (folder / name).read_text()
        if old not in text:
            sys.exit(f"{name} no longer has {old!r}")
        (folder / name).write_text(text.replace(old, new))
    return ["--kernels", str(folder)]


def main() -> None:
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    kerf, slow_launch, folder = sys.argv[1], Path(sys.argv[2]).resolve(), Path(sys.argv[3])
    plants = {
        "base": [],
        "none": [],
        "local size": ["--local-size", "4x2"],
        "register cap": ["--register-cap", "32"],
        "spills": edited_kernels(folder / "spills", SPILLS),
        "narrow loads": edited_kernels(folder / "narrow-loads", NARROW_LOADS),
        "launch cost": [],
    }
    all_named = True
    for cause, options in plants.items():
        result = folder / f"{cause.replace(' ', '-')}.json"
        environment = os.environ | ({"LD_PRELOAD": str(slow_launch)} if cause == "launch cost" else {})
        bench = [kerf, "bench", "solids", "--untuned", "--frames", "15", "-o", str(result), *options]
        subprocess.run(bench, env=environment, check=True, capture_output=True)
        if cause == "base":
            continue
        comparison = json.loads(subprocess.check_output([kerf, "compare", folder / "base.json", result, "--json"]))
        named = comparison["columns"][1]["cause"]
        all_named &= named["kind"] == cause
        print(f"{cause:14}{'named' if named['kind'] == cause else 'MISSED':8}{named['sentence']}", flush=True)
    sys.exit(not all_named)


if __name__ == "__main__":
    main()
