use <MCAD/involute_gears.scad>
gear(number_of_teeth = 17, circular_pitch = 500, circles = 5);
