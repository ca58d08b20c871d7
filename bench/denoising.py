"""The error of the Cornell box with few samples and the denoiser, beside that with many and none."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from pictures import Picture, relative_error, render, shown_error

SCENE = Path(__file__).parent.parent / "scenes" / "cornell.json"
SEEDS = (1, 2, 3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further options go to kerf.")
    parser.add_argument("kerf")
    parser.add_argument("--scene", type=Path, default=SCENE)
    parser.add_argument("--reference", type=int, default=16384, help="samples of the converged picture")
    arguments, shared = parser.parse_known_args()

    with tempfile.TemporaryDirectory() as folder:

        def picture(*options: object) -> Picture:
            return render(arguments.kerf, arguments.scene, Path(folder), *shared, *options)[0]

        reference = picture("--spp", arguments.reference)
        print("samples  denoised  relative error  error as shown")
        for samples, flags in ((4, []), (64, []), (4, ["--denoise"]), (64, ["--denoise"])):
            pictures = [picture("--spp", samples, "--seed", seed, *flags) for seed in SEEDS]
            relative, shown = (
                np.mean([error(p, reference) for p in pictures]) for error in (relative_error, shown_error)
            )
            print(f"{samples:7}  {'yes' if flags else 'no':8}  {relative:14.5f}  {shown:14.6f}")


if __name__ == "__main__":
    main()
