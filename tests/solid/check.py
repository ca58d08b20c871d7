#!/usr/bin/python3
"""Run small inputs whose right answers are in their own comments, with no `openscad` in reach.

usage: check.py KERF [--no-export] [--no-links] FOLDER...

A case is a .scad file with `// expect:` lines, or a .txt file that has them and names its input in `// file:`.
`// options:` are given to every command. `// link: NAME TARGET` makes a symbolic link, in a copy of the case's folder;
--no-links leaves such cases out.
Other files are what the cases import.

    volume V       by `kerf check`, to 0.2%; unless --no-export, also of a printable STL from `kerf export`,
                   which rays must meet where they meet the model
    size X Y Z     of the bounds
    thinnest T     to 5%
    mass M         at a density of 1.24
    clashes N, bodies N
    colors N       in the exported 3MF
    fails KIND, passes KIND    the verdict of --fail-on KIND
    echo TEXT      the one ECHO line
    refused        an error within 5 s
    renders        a picture with no NaN
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[2] / "bench"))
from mesh_facts import facts_of, is_printable, read_stl  # noqa: E402
from same_solid import LEAST_AGREEMENT, agreement  # noqa: E402


class Wrong(Exception):
    pass


def need_close(what: str, found: Any, right: Any, share: float) -> None:
    if found is None or not np.allclose(found, right, rtol=share, atol=0):
        raise Wrong(f"{what} {found}, not {right}")


class Case:
    def __init__(self, kerf: str, path: Path, scratch: Path, exports: bool) -> None:
        def lines(key: str) -> list[str]:
            return re.findall(rf"^// {key}: (.*)$", path.read_text(errors="replace"), re.M)

        self.kerf, self.scratch, self.exports = kerf, scratch, exports
        self.expected, self.options = lines("expect"), shlex.split(" ".join(lines("options")))
        self.input = path.with_name(lines("file")[0]) if lines("file") else path
        for name, target in map(str.split, lines("link")):
            copy = Path(shutil.copytree(path.parent, tempfile.mkdtemp(dir=scratch), dirs_exist_ok=True))
            copy.chmod(0o700)
            (copy / name).symlink_to(target)
            self.input = copy / path.name

    def run(self, command: str, *words: object, seconds: float = 120, status: int = 0) -> str:
        line = [self.kerf, command, str(self.input), *self.options, *map(str, words)]
        try:
            done = subprocess.run(
                line,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=seconds,
                env=os.environ | {"PATH": str(self.scratch)},
            )
        except subprocess.TimeoutExpired:
            raise Wrong(f"{command} gives no answer in {seconds} s") from None
        if done.returncode != status:
            raise Wrong(
                f"{command} {' '.join(line[3:])} exits {done.returncode}, not {status}: {done.stderr.strip()[-120:]}"
            )
        return done.stdout

    def written(self, command: str, name: str, *words: object) -> Path:
        self.run(command, "-o", self.scratch / name, *words)
        return self.scratch / name

    @cached_property
    def report(self) -> dict[str, Any]:
        return dict(json.loads(self.run("check", "--density", 1.24, "--json")))

    def verify(self, kind: str, value: str) -> None:
        match kind:
            case "volume":
                need_close("volume", self.report["volume"], float(value), 2e-3)
                if self.exports:
                    facts = facts_of(read_stl(self.written("export", "out.stl")))
                    need_close("exported volume", facts.get("volume"), float(value), 2e-3)
                    if not is_printable(facts):
                        raise Wrong(f"the STL is not printable: {facts}")
                    if self.input.suffix == ".scad":
                        share = agreement(self.kerf, [str(self.input), *self.options], self.scratch / "out.stl")
                        if share < LEAST_AGREEMENT:
                            raise Wrong(f"the traced solid meets only {share:.1%} of rays where the STL does")
            case "size":
                bounds = self.report["bounds"]
                need_close(
                    "size", np.subtract(bounds["high"], bounds["low"]).tolist(), [float(x) for x in value.split()], 2e-3
                )
            case "thinnest":
                need_close("thinnest wall", self.report["walls"]["thinnest"], float(value), 0.05)
            case "mass":
                need_close("mass", self.report["mass"], float(value), 2e-3)
            case "clashes" | "bodies":
                need_close(kind, len(self.report[kind]) if kind in self.report else None, int(value), 0)
            case "colors":
                with zipfile.ZipFile(self.written("export", "out.3mf")) as package:
                    text = b"".join(package.read(name) for name in package.namelist() if name.endswith(".model"))
                need_close("colors", len(set(re.findall(rb'color="(#\w{6})', text))), int(value), 0)
            case "fails" | "passes":
                report = json.loads(
                    self.run("check", "--fail-on", value, "--json", status=int(kind == "fails")) or "{}"
                )
                if "volume" not in report:
                    raise Wrong("there is no report")
            case "echo":
                if (found := self.written("export", "out.echo").read_text().strip()) != f"ECHO: {value}":
                    raise Wrong(f"echoes {found[:80]}")
            case "refused":
                self.run("check", seconds=5, status=1)
            case "renders":
                picture = self.written("render", "out.pfm", "--size", "16x16", "--spp", 4).read_bytes()[-12 * 256 :]
                if not np.isfinite(np.frombuffer(picture, "<f4")).all():
                    raise Wrong("a pixel is not finite")
            case _:
                sys.exit(f"{self.input}: unknown expectation {kind}")


def main() -> None:
    words = [word for word in sys.argv[1:] if word not in ("--no-export", "--no-links")]
    if len(words) < 2:
        sys.exit(__doc__)
    passed = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "ld").symlink_to(str(shutil.which("ld")))  # PoCL links with it.
        for path in sorted(
            file for name in words[1:] for kind in ("scad", "txt") for file in Path(name).rglob(f"*.{kind}")
        ):
            if "--no-links" in sys.argv and b"// link:" in path.read_bytes():
                continue
            case = Case(os.path.abspath(words[0]), path, Path(folder), "--no-export" not in sys.argv)
            try:
                for line in case.expected:
                    case.verify(*line.partition(" ")[::2])
                passed += bool(case.expected)
            except Wrong as fault:
                failed += 1
                print(f"FAIL {path.parent.name}/{path.name}: {fault}", flush=True)
    print(f"{passed} passed, {failed} failed")
    sys.exit(failed > 0 or not passed)


if __name__ == "__main__":
    main()
