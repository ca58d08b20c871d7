// An SVG's page, shapes and strokes, and a DXF's loops, blocks and layers.
linear_extrude(30) import("drawings/shapes.svg");
translate([10, 5, 35]) linear_extrude(20) import("drawings/plate.dxf", layer = "cut");
