#!/usr/bin/python3
"""The JSON Schema and kerf's reader must agree on what a scene is. usage: check_schema.py KERF"""

import copy
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema

ROOT = Path(__file__).parent.parent.parent
SCHEMA = json.loads((ROOT / "docs" / "scene.schema.json").read_text())
SPIN = {"axis": [0, 1, 0], "degrees_per_second": 9}
MATRIX = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
EVERYTHING = {
    "$schema": "scene.schema.json",
    "kerf": 1,
    "ground": False,
    "studio": False,
    "camera": {
        "eye": [0, -6, 3],
        "target": [0, 0, 0],
        "up": [0, 0, 1],
        "fov": 40,
        "projection": "orthographic",
        "aperture": 0.1,
        "focus_distance": 5,
    },
    "environments": {"a": {"color": 1}, "b": {"cubemap": "noon"}},
    "materials": {
        "m": {
            "color": [1, 0, 0],
            "metallic": 0,
            "roughness": 1,
            "specular": 1,
            "transmission": 1,
            "ior": 1.4,
            "alpha": 1,
            "emission": 2,
            "medium": {"absorption": 1, "scattering": [1, 2, 3], "anisotropy": 0.5},
        }
    },
    "lights": [
        {
            "type": "point",
            "name": "p",
            "position": [0, 0, 5],
            "intensity": 9,
            "spot": {"direction": [0, 0, -1], "inner_angle": 5, "outer_angle": 9},
        },
        {"type": "sun", "direction": [0, 0, -1], "irradiance": 3, "diameter": 1},
    ],
    "objects": [
        {"type": "box", "size": 1, "name": "n", "scale": 2, "rotate": [0, 0, 9], "translate": [1, 2, 3], "spin": SPIN},
        {"type": "difference", "matrix": MATRIX, "children": [{"type": "sphere", "radius": 1}, {"type": "plane"}]},
        {"type": "cylinder", "radius": 1, "height": 2},
        {"type": "cone", "radius": 1, "top_radius": 0, "height": 2},
        {"type": "torus", "radius": 1, "tube_radius": 0.2},
        {"type": "file", "path": "part.csg", "smooth": True, "repaint": True},
    ],
}


def objects_in(value, path=()):
    if isinstance(value, dict):
        yield path
    if isinstance(value, (dict, list)):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from objects_in(value[key], (*path, key))


def at(scene, path):
    for key in path:
        scene = scene[key]
    return scene


def variations():
    """The scene; and for each of its objects, that with an unknown key, less each key, and with each value null."""
    yield "as it is", EVERYTHING
    for path in objects_in(EVERYTHING):
        for key in [*at(EVERYTHING, path), "colour"]:
            for removes in (False, True):
                scene = copy.deepcopy(EVERYTHING)
                at(scene, path)[key] = None
                if removes:
                    del at(scene, path)[key]
                if key != "$schema":
                    yield f"{path} {'without' if removes else 'with null for'} {key}", scene


def main():
    validator = jsonschema.Draft202012Validator(SCHEMA)
    validator.check_schema(SCHEMA)
    validator.validate(EVERYTHING)
    for file in (ROOT / "scenes").glob("*.json"):
        validator.validate(json.loads(re.sub(r"//.*", "", file.read_text())))
    faults = []
    if json.loads(subprocess.run([sys.argv[1], "schema"], capture_output=True, check=True).stdout) != SCHEMA:
        faults.append("The schema is out of date: kerf schema > docs/scene.schema.json")
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "scene.json"
        (file.parent / "part.csg").write_text("cube(size = [1, 1, 1]);")
        for change, scene in variations():
            file.write_text(json.dumps(scene))
            # A scene that loads gets as far as the environment.
            command = [sys.argv[1], "render", file, "-o", file.with_suffix(".png"), "--environment", "missing"]
            message = subprocess.run(command, capture_output=True, text=True, check=False).stderr
            if ('environment "missing"' in message) != validator.is_valid(scene):
                faults.append(f"{change}: {message}")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
