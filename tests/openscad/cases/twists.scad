// The slices of twisted and scaled extrusions, and the diagonals between them.
linear_extrude(10, twist = 100) square([6, 4]);
translate([16, 0, 0]) linear_extrude(10, twist = -200, scale = 0.4, $fa = 1, $fs = 3) difference() { circle(5, $fn = 7); square(3, center = true); }
translate([0, 16, 0]) linear_extrude(8, scale = [2, 0.5], center = true) rotate(25) square(4, center = true);
translate([16, 16, 0]) linear_extrude(8, twist = 50, scale = 0, slices = 3) circle(4, $fn = 5);
translate([-20, 0, 0]) linear_extrude(9, twist = 20, scale = [1, 2]) square(8);
