include <MCAD/lego_compatibility.scad>
block(2, 3, 1, reinforcement = true, $fn = 16);
