use <MCAD/regular_shapes.scad>
oval_torus(10, [4, 8]);
