"""The time of a sample with 10 lights and with 1,000, for points and for emitting spheres."""

import argparse
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

HEADLESS = {"SDL_VIDEODRIVER": "offscreen", "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}


def hall(count: int, kind: str) -> dict[str, Any]:
    """Pillars on a floor, under lights whose total power does not depend on their number."""
    dice = random.Random(1)
    places = [[dice.uniform(-10, 10), dice.uniform(-10, 10), dice.uniform(2.2, 4)] for _ in range(count)]
    objects: list[dict[str, Any]] = [{"type": "plane"}]
    for x in range(-8, 9, 4):
        objects += [{"type": "cylinder", "radius": 0.6, "height": 2, "translate": [x, y, 1]} for y in range(-8, 9, 4)]
    scene = {"kerf": 1, "camera": {"eye": [0, -14, 12], "target": [0, -2, 0]}, "objects": objects}
    if kind == "points":
        return {**scene, "lights": [{"type": "point", "position": p, "intensity": 200 / count} for p in places]}
    objects += [{"type": "sphere", "radius": 0.05, "translate": p, "material": "lamp"} for p in places]
    return {**scene, "materials": {"lamp": {"emission": 25000 / count}}}


def trace_milliseconds(kerf: str, scene: Path, options: list[str]) -> float:
    command = [kerf, "view", str(scene), "--mode", "path", "--exit-after", "40", "--json", *options]
    report = json.loads(subprocess.run(command, env=os.environ | HEADLESS, capture_output=True, check=True).stdout)
    return float(1e6 * report["kernels"]["trace"]["median_ms"] / report["rays_per_frame"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further options go to kerf.")
    parser.add_argument("kerf")
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "hall.json"
        for kind in ("points", "spheres"):
            times = []
            for count in (10, 1000):
                file.write_text(json.dumps(hall(count, kind)))
                times.append(trace_milliseconds(arguments.kerf, file, options))
            print(f"{kind}: {times[0]:.3f} ms a million rays with 10, {times[1]:.3f} with 1,000")


if __name__ == "__main__":
    main()
