#!/usr/bin/env python3
"""Write manifold_trees.tsv: seeded random trees as OpenSCAD text, with the volume and the area that Manifold finds.

usage: manifold_trees.py [COUNT] > manifold_trees.tsv        (needs PyPI's manifold3d 3.2.1)

Every second tree has whole sizes and places and quarter turns, so its faces are flush and its edges pinched. Manifold
may keep a seam or a skin there, so such a tree has no area in the table.
"""

import random
import sys

from manifold3d import CrossSection, Manifold, OpType

OPERATIONS = {"union": OpType.Add, "difference": OpType.Subtract, "intersection": OpType.Intersect}
CROWDED = (621, 1289, 1323)  # Many edges pass within the tolerance of one point there.
Solid = tuple[str, Manifold]


def number(low: float, high: float, on_grid: bool) -> float:
    return round(random.uniform(low, high), 0 if on_grid else 2)


def primitive(on_grid: bool) -> Solid:
    x, y, z = (number(1, 4, on_grid) for _ in range(3))
    sides = random.choice([3, 4, 6, 8, 12, 17])
    match random.randrange(4):
        case 0:
            return f"cube([{x:g},{y:g},{z:g}]);", Manifold.cube((x, y, z))
        case 1:
            return f"cylinder({z:g},{x:g},{y - 1:g},$fn={sides});", Manifold.cylinder(z, x, y - 1, sides)
        case 2:
            outline = CrossSection.circle(x, sides) - CrossSection.square((y, z))
            text = f"difference(){{circle({x:g},$fn={sides});square([{y:g},{z:g}]);}}"
            return f"linear_extrude({z:g}){text}", outline.extrude(z)
    ends = [Manifold.cube((x, y, 1)), Manifold.cylinder(z + 1, 1, 1, sides)]
    return f"hull(){{cube([{x:g},{y:g},1]);cylinder({z + 1:g},1,1,$fn={sides});}}", Manifold.batch_hull(ends)


def place(solid: Solid, on_grid: bool) -> Solid:
    x, y, z = (number(-1.5, 1.5, on_grid) for _ in range(3))
    a, b = (90 * random.randrange(4) if on_grid else random.randrange(360) for _ in range(2))
    text = f"translate([{x:g},{y:g},{z:g}])rotate([{a},0,{b}]){solid[0]}"
    return text, solid[1].rotate((a, 0, b)).translate((x, y, z))


def tree(depth: int, on_grid: bool) -> Solid:
    if depth == 0:
        return place(primitive(on_grid), on_grid)
    if random.randrange(4) == 0:
        text, solid = tree(depth - 1, on_grid)
        step = random.choice([90, 120] if on_grid else [50, 77, 131])
        copies = [solid.rotate((0, 0, angle)) for angle in range(0, 360, step)]
        return f"for(a=[0:{step}:359])rotate(a){text}", Manifold.batch_boolean(copies, OpType.Add)
    name = random.choice(["union", "difference", "difference", "intersection"])
    operands = [tree(depth - 1 if i == 0 else random.randrange(depth), on_grid) for i in range(random.randint(2, 3))]
    texts, solids = zip(*operands)
    return f"{name}(){{{''.join(texts)}}}", Manifold.batch_boolean(list(solids), OPERATIONS[name])


random.seed(1)
count = int(sys.argv[1]) if sys.argv[1:] else 80
for index in range(max(count, *CROWDED) + 1):
    flush = index % 2 == 0
    model, result = tree(3, flush)
    if index < count or index in CROWDED:
        print(f"{result.volume():.9g}\t{-1 if flush else result.surface_area():.9g}\t{model}")
