"""The error of kerf's denoiser, beside the raw picture's and that of Open Image Denoise with the same guides.

Needs the Python packages numpy and OpenEXR, and libOpenImageDenoise.so. Further options go to kerf.
"""

import argparse
import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import OpenEXR
from pictures import Picture, relative_error, render

ROOT = Path(__file__).parent.parent
SCENES = [ROOT / "scenes" / "drink.json", ROOT / "scenes" / "showcase.json", ROOT / "bench" / "parts" / "bracket.scad"]
LAYERS = {"color": ["R", "G", "B"], "albedo": [f"albedo.{c}" for c in "RGB"], "normal": [f"normal.{c}" for c in "XYZ"]}
OIDN_CPU, OIDN_FLOAT3 = 1, 3


def raw_layers(kerf: str, scene: Path, folder: Path, *options: str) -> dict[str, Picture]:
    file = folder / "a.exr"
    subprocess.run([kerf, "render", scene, "-o", file, "--guides", *options], capture_output=True, check=True)
    channels = OpenEXR.File(str(file), separate_channels=True).channels()
    return {layer: np.stack([channels[name].pixels for name in names], -1) for layer, names in LAYERS.items()}


def oidn_denoised(library: str, layers: dict[str, Picture]) -> Picture:
    oidn = ctypes.CDLL(library)
    oidn.oidnNewDevice.restype = oidn.oidnNewFilter.restype = ctypes.c_void_p
    device = ctypes.c_void_p(oidn.oidnNewDevice(OIDN_CPU))
    oidn.oidnCommitDevice(device)
    denoiser = ctypes.c_void_p(oidn.oidnNewFilter(device, b"RT"))
    output = np.zeros_like(layers["color"])
    sizes = [ctypes.c_size_t(size) for size in (output.shape[1], output.shape[0], 0, 0, 0)]
    for name, image in {**layers, "output": output}.items():
        oidn.oidnSetSharedFilterImage(denoiser, name.encode(), ctypes.c_void_p(image.ctypes.data), OIDN_FLOAT3, *sizes)
    oidn.oidnSetFilterBool(denoiser, b"hdr", True)
    oidn.oidnCommitFilter(denoiser)
    oidn.oidnExecuteFilter(denoiser)
    message = ctypes.c_char_p()
    if oidn.oidnGetDeviceError(device, ctypes.byref(message)):
        raise SystemExit(message.value)
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kerf")
    parser.add_argument("oidn", help="the library's file")
    parser.add_argument("references", type=Path, help="a folder that keeps the converged pictures")
    parser.add_argument("--size", default="256x256")
    arguments, shared = parser.parse_known_args()
    shared += ["--size", arguments.size]

    print(f"{'relative error':16}{'samples':>8}{'raw':>10}{'kerf':>10}{'OIDN':>10}{'kerf / OIDN':>13}")
    with tempfile.TemporaryDirectory() as name:
        for scene in SCENES:
            file = arguments.references / f"{scene.stem}-{arguments.size}.npy"
            if not file.exists():
                np.save(file, render(arguments.kerf, scene, Path(name), *shared, "--spp", 4096, "--seed", 1)[0])
            for samples in (4, 16, 64):
                options = [*shared, "--spp", str(samples)]
                layers = raw_layers(arguments.kerf, scene, Path(name), *options)
                pictures = layers["color"], oidn_denoised(arguments.oidn, layers)
                own = render(arguments.kerf, scene, Path(name), *options, "--denoise")[0]
                raw, other, ours = (relative_error(picture, np.load(file)) for picture in (*pictures, own))
                print(f"{scene.stem:16}{samples:8}{raw:10.5f}{ours:10.5f}{other:10.5f}{ours / other:13.2f}", flush=True)


if __name__ == "__main__":
    main()
