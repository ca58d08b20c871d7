use <MCAD/involute_gears.scad>
bevel_gear(number_of_teeth = 9);
