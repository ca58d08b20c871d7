#!/usr/bin/python3
"""A window's memory through hundreds of reloads, resizes and device switches. It needs xvfb and xdotool."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from screen import await_rest, virtual_screen

SIZES = ("500 360", "421 333", "640 400")


def model(step: int) -> str:
    return f"difference() {{ cube(size = [9, 9, 9], center = true); sphere(r = {5 + step % 7 / 10}, $fn = 24); }}"


def resident_mib(process: subprocess.Popen[bytes]) -> float:
    return int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def soak(kerf: str, steps: int, folder: Path, display: str) -> None:
    file = folder / "model.csg"
    file.write_text(model(0))
    # PoCL offers a second device to switch to.
    environment = {**os.environ, "DISPLAY": display, "XDG_CONFIG_HOME": str(folder), "POCL_DEVICES": "pthread pthread"}
    command = [kerf, str(file), "--size", "640x400", "--mode", "preview", "--spp", "1", "--json"]
    viewer = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE)

    def act(words: str) -> None:
        subprocess.run(["xdotool", "search", "--sync", "--class", "kerf", *words.split()], env=environment, check=True)

    time.sleep(1)
    print("step  MiB  threads  open files")
    for step in range(steps + 1):
        await_rest(viewer)
        if step % (steps // 10) == 0:
            threads, files = (len(os.listdir(f"/proc/{viewer.pid}/{part}")) for part in ("task", "fd"))
            print(f"{step:4}  {resident_mib(viewer):3.0f}  {threads:7}  {files:10}", flush=True)
        if step % 3 == 0:
            file.write_text(model(step + 1))
        elif step % 3 == 1:
            act(f"windowsize {SIZES[step // 3 % len(SIZES)]}")
        else:
            act("windowfocus key --window 0 ctrl+d")
    viewer.terminate()
    summary = json.loads(viewer.communicate()[0])
    print(f"{summary['loads']} loads, {summary['compiles']} devices opened, messages: {summary['messages']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kerf")
    parser.add_argument("--steps", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, virtual_screen(1280, 800, Path(folder)) as display:
        soak(arguments.kerf, arguments.steps, Path(folder), display)


if __name__ == "__main__":
    main()
