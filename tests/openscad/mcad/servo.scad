use <MCAD/servos.scad>
alignds420([0, 0, 0], [0, 0, 0], screws = 1);
