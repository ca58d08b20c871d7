#!/usr/bin/python3
"""Hold kerf's solids, with --snapshot, against those that OpenSCAD 2026.07.20 made of ThingiCSG's models.

usage: beside_snapshot.py KERF DATABASE [PATTERN]      DATABASE is ThingiCSG's folder of that name

thingi_snapshot.tsv has that program's volumes and areas, with `roof` and `textmetrics` enabled and the Liberation fonts
alone, which kerf gets too. It needs Debian's openscad-mcad. Prints each model whose figures differ by over 0.1%.
PATTERN chooses models by their paths.
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mesh_facts import facts_of, read_stl

FONTS = """<fontconfig><dir>/usr/share/fonts/truetype/liberation</dir><cachedir>{}</cachedir>
<include>/etc/fonts/conf.d</include></fontconfig>"""


def difference_of(kerf: str, model: Path, row: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        mesh = Path(folder, "solid.stl")
        fonts = Path(folder, "fonts.conf")
        fonts.write_text(FONTS.format(folder))
        alone = os.environ | {"FONTCONFIG_FILE": str(fonts), "PATH": folder}
        words = [kerf, "export", str(model), "--snapshot", "-o", str(mesh)]
        done = subprocess.run(words, capture_output=True, text=True, errors="replace", env=alone)
        if done.returncode:
            return done.stderr.strip()[-160:]
        facts = facts_of(read_stl(mesh))
    shares = {name: facts[name] / float(row[name]) - 1 for name in ("volume", "area")}
    return ", ".join(f"{name} {share:+.2%}" for name, share in shares.items() if abs(share) > 1e-3)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    kerf, database, *pattern = sys.argv[1:]
    with Path(__file__).with_name("thingi_snapshot.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if re.search("".join(pattern), row["model"])]
    same = 0
    for row in rows:
        if difference := difference_of(kerf, Path(database, row["model"]), row):
            print(f"{row['model']}: {difference}", flush=True)
        same += not difference
    print(f"{same} of {len(rows)} agree")


if __name__ == "__main__":
    main()
