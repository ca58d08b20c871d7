"""kerf's pictures beside Mitsuba 3's: whether they agree, and which gets to the same error sooner."""

import argparse
import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import mitsuba as mi
import numpy as np
from light_scenes import Twin, cornell, spheres
from pictures import Picture, device_seconds, relative_error, render

SIDES = {"cpu": 128, "gpu": 1024}
BLOCKS = 8
RACE_SAMPLES = 1024
SEEDS = (1, 2, 3)
VARIANTS = {"cpu": ("scalar_rgb", "llvm_ad_rgb"), "gpu": ("cuda_ad_rgb",)}
SAMPLERS = ("independent", "multijitter", "ldsampler")

Maker = Callable[[int, Path], Twin]
SCENES: dict[str, Maker] = {"cornell": cornell, "spheres": spheres}


def mitsuba_runs(twin: Twin, sampler: str, samples: int, seeds: list[int]) -> list[tuple[Picture, float]]:
    """Pictures and their times, which leave out loading and, after a first run, compiling."""
    twin.mitsuba["sensor"]["sampler"] = {"type": sampler}
    scene = mi.load_dict(twin.mitsuba)
    runs = []
    for seed in [0, *seeds]:
        start = time.perf_counter()
        picture = np.array(mi.render(scene, spp=samples, seed=seed), np.float64)
        runs.append((picture, time.perf_counter() - start))
    return runs[1:]


def score(runs: list[tuple[Picture, float]], reference: Picture) -> tuple[float, float]:
    """The mean error, and the median time."""
    return float(np.mean([relative_error(run[0], reference) for run in runs])), float(
        np.median([run[1] for run in runs])
    )


def agree(ours: Picture, theirs: Picture) -> bool:
    def blocks(picture: Picture) -> Picture:
        return np.asarray(picture.reshape(BLOCKS, -1, BLOCKS, len(picture) // BLOCKS, 3).mean((1, 3)))

    means = ours.mean((0, 1)) / theirs.mean((0, 1)) - 1
    worst = np.abs(blocks(ours) / blocks(theirs) - 1).max()
    print(f"  means differ by {', '.join(f'{mean:+.2%}' for mean in means)}; the worst block by {worst:.2%}")
    return bool(np.abs(means).max() <= 0.01 and worst <= 0.03)


def compare(make: Maker, kerf: str, device: str, samples: int, folder: Path) -> bool:
    print(make.__name__)
    side = SIDES[device]
    mi.set_variant(VARIANTS[device][-1])
    twin = make(side, folder)
    file = twin.write(folder / "scene.json")

    def kerf_run(count: int, seed: int, *more: object) -> tuple[Picture, float]:
        options = ("--device", device, "--size", f"{side}x{side}", "--spp", count, "--seed", seed)
        return render(kerf, file, folder, *options, *more)

    def rendering_seconds(count: int, seed: int) -> float:
        kerf_run(count, seed, "--timeline", folder / "timeline.json")
        return device_seconds(folder / "timeline.json")

    seeds = list(range(100, 100 + samples // RACE_SAMPLES))
    theirs = np.mean([run[0] for run in mitsuba_runs(twin, "multijitter", RACE_SAMPLES, seeds)], axis=0)
    ours = kerf_run(samples, 100)[0]
    agrees = agree(ours, theirs)

    reference = (ours + theirs) / 2
    rivals = []
    for variant in VARIANTS[device]:
        mi.set_variant(variant)
        for sampler in SAMPLERS:
            error, seconds = score(mitsuba_runs(make(side, folder), sampler, RACE_SAMPLES, list(SEEDS)), reference)
            print(f"  Mitsuba, {variant}, {sampler}: {RACE_SAMPLES} samples, error {error:.3g} in {seconds:.2f} s")
            rivals.append((error * seconds, error, seconds))
    _, goal, their_seconds = min(rivals)

    count = RACE_SAMPLES // 4
    while True:
        error, seconds = score([kerf_run(count, seed) for seed in SEEDS], reference)
        if error <= goal:
            break
        count = math.ceil(count * max(error / goal, 1.05))
    rendering = float(np.median([rendering_seconds(count, seed) for seed in SEEDS]))
    print(
        f"  kerf: {count} samples, error {error:.3g} in {rendering:.2f} s,"
        f" {their_seconds / rendering:.2f} times as soon; its whole process takes {seconds:.2f} s"
    )
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kerf")
    parser.add_argument("--device", choices=VARIANTS, default="cpu")
    parser.add_argument("--samples", type=int, default=16384, help="of the converged pictures")
    parser.add_argument("--scene", choices=SCENES, help="only this one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        agreed = [
            compare(make, arguments.kerf, arguments.device, arguments.samples, Path(folder))
            for name, make in SCENES.items()
            if arguments.scene in (None, name)
        ]
    raise SystemExit(0 if all(agreed) else "the pictures differ by more than 1% in the mean or 3% in a block")


if __name__ == "__main__":
    main()
