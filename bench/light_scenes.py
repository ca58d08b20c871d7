"""The scenes on which kerf's light is compared with Mitsuba's, each in both programs' terms."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

Json = dict[str, Any]
Vector = tuple[float, float, float]

FOV = 38
COLORS = {"white": [0.73, 0.73, 0.73], "red": [0.63, 0.06, 0.05], "green": [0.13, 0.45, 0.10], "gray": [0.4, 0.4, 0.4]}
LAMP = [15, 13, 10]
MATERIALS: Json = {
    **{name: {"color": color, "specular": 0} for name, color in COLORS.items()},
    "lamp": {"color": 0, "specular": 0, "emission": LAMP},
    "glass": {"transmission": 1, "ior": 1.5, "roughness": 0},
    "mirror": {"metallic": 1, "roughness": 0},
}


def rgb(color: object) -> Json:
    return {"type": "rgb", "value": color}


def surface(material: str) -> Json:
    if material == "lamp":
        return {"bsdf": {"type": "diffuse", "reflectance": 0.0}, "emitter": {"type": "area", "radiance": rgb(LAMP)}}
    if material == "glass":
        return {"bsdf": {"type": "dielectric", "int_ior": 1.5, "ext_ior": 1.0}}
    if material == "mirror":
        return {"bsdf": {"type": "conductor", "material": "none"}}
    return {"bsdf": {"type": "diffuse", "reflectance": rgb(COLORS[material])}}


@dataclass
class Twin:
    """One scene for each program. Mitsuba's must be made under the variant that will render it."""

    kerf: Json
    mitsuba: Json

    def add(self, material: str, ours: Json, theirs: Json) -> None:
        self.kerf["objects"].append({"material": material, **ours})
        self.mitsuba[f"shape{len(self.mitsuba)}"] = {**theirs, **surface(material)}

    def add_wall(self, material: str, center: Vector, normal: Vector, half: float, depth: float = 0.1) -> None:
        """A square that faces along an axis: the front of a box for kerf, and Mitsuba's cheaper rectangle."""
        size = [depth if n else 2 * half for n in normal]
        middle = [c - n * depth / 2 for c, n in zip(center, normal, strict=True)]
        ahead = [c + n for c, n in zip(center, normal, strict=True)]
        placed = mi.ScalarTransform4f().look_at(center, ahead, (0, 1, 0) if normal[2] else (0, 0, 1)).scale(half)
        self.add(
            material, {"type": "box", "size": size, "translate": middle}, {"type": "rectangle", "to_world": placed}
        )

    def add_block(self, material: str, x: float, y: float, size: Vector, degrees: float) -> None:
        center = [x, y, size[2] / 2]
        placed = mi.ScalarTransform4f().translate(center).rotate([0, 0, 1], degrees).scale([side / 2 for side in size])
        ours = {"type": "box", "size": size, "rotate": [0, 0, degrees], "translate": center}
        self.add(material, ours, {"type": "cube", "to_world": placed})

    def add_ball(self, material: str, center: Vector, radius: float) -> None:
        ours = {"type": "sphere", "radius": radius, "translate": center}
        self.add(material, ours, {"type": "sphere", "radius": radius, "center": center})

    def write(self, file: Path) -> Path:
        file.write_text(json.dumps(self.kerf))
        return file


def empty(eye: Vector, target: Vector, side: int) -> Twin:
    film = {"type": "hdrfilm", "width": side, "height": side, "rfilter": {"type": "box"}}
    placed = mi.ScalarTransform4f().look_at(eye, target, (0, 0, 1))
    return Twin(
        {"kerf": 1, "camera": {"eye": eye, "target": target, "fov": FOV}, "materials": MATERIALS, "objects": []},
        {
            "type": "scene",
            "integrator": {"type": "path", "max_depth": -1},
            "sensor": {"type": "perspective", "fov": FOV, "fov_axis": "y", "to_world": placed, "film": film},
        },
    )


def cornell(side: int, folder: Path) -> Twin:
    twin = empty((0, -3.9, 1), (0, 0, 1), side)
    twin.add_wall("white", (0, 0, 0), (0, 0, 1), 1)
    twin.add_wall("white", (0, 0, 2), (0, 0, -1), 1)
    twin.add_wall("white", (0, 1, 1), (0, -1, 0), 1)
    twin.add_wall("red", (-1, 0, 1), (1, 0, 0), 1)
    twin.add_wall("green", (1, 0, 1), (-1, 0, 0), 1)
    twin.add_wall("lamp", (0, 0, 1.9999), (0, 0, -1), 0.27, depth=0.0001)
    twin.add_block("white", -0.35, 0.35, (0.6, 0.6, 1.2), 18)
    twin.add_block("white", 0.35, -0.3, (0.6, 0.6, 0.6), -17)
    return twin


def write_sunny_sky(file: Path) -> None:
    """A blue gradient, and a sun 8 degrees across that gives three quarters of the light."""
    polar, longitude = np.meshgrid(
        (np.arange(512) + 0.5) * np.pi / 512, (np.arange(1024) - 511.5) * np.pi / 512, indexing="ij"
    )
    directions = np.stack([np.sin(polar) * np.sin(longitude), np.sin(polar) * np.cos(longitude), np.cos(polar)], -1)
    haze = np.exp(-4 * np.abs(directions[..., 2:]))
    sky = haze * np.array([0.5, 0.55, 0.6]) + (1 - haze) * np.array([0.12, 0.22, 0.5])
    sun = directions @ np.array([-0.64, -0.48, 0.6]) > np.cos(np.radians(4))
    mi.Bitmap((sky + sun[..., None] * np.array([300, 280, 240])).astype(np.float32)).write(str(file))


def spheres(side: int, folder: Path) -> Twin:
    twin = empty((0, -6, 3), (0, 0.2, 0.6), side)
    twin.add_wall("gray", (0, 0, 0), (0, 0, 1), 6)
    twin.add_ball("glass", (-0.9, -0.4, 0.8), 0.8)
    twin.add_ball("mirror", (0.9, 0.6, 0.8), 0.8)
    sky = folder / "sky.exr"
    write_sunny_sky(sky)
    twin.kerf["environments"] = {"sunny": {"image": sky.name}}
    upright = mi.ScalarTransform4f([[-1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
    twin.mitsuba["sky"] = {"type": "envmap", "filename": str(sky), "to_world": upright}
    return twin
