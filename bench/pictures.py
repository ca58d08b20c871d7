"""Rendering with kerf from Python, and measures of a picture's error."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.float64]


def read_pfm(file: Path) -> Picture:
    _, size, _, pixels = file.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(pixels, "<f4").reshape(height, width, 3)[::-1].astype(np.float64)


def render(kerf: str, scene: Path, folder: Path, *options: object) -> tuple[Picture, float]:
    """The radiance, and the seconds that the whole program took."""
    output = folder / "kerf.pfm"
    start = time.perf_counter()
    done = subprocess.run([kerf, "render", scene, "-o", output, *map(str, options)], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return read_pfm(output), seconds


def device_seconds(timeline: Path) -> float:
    """From the start of the first launch to the end of the last, in the file that `--timeline` writes."""
    events = json.loads(timeline.read_text())["traceEvents"]
    return float(1e-6 * max(event["ts"] + event["dur"] for event in events if event["ph"] == "X"))


def relative_error(picture: Picture, reference: Picture) -> float:
    """The usual relative mean squared error, in which the darkest pixels count as 0.1."""
    return float(np.mean((picture - reference) ** 2 / (reference**2 + 0.01)))


def shown_error(picture: Picture, reference: Picture) -> float:
    """The mean squared error after clipping to white and a gamma of 2.2."""
    return float(np.mean((picture.clip(0, 1) ** (1 / 2.2) - reference.clip(0, 1) ** (1 / 2.2)) ** 2))
