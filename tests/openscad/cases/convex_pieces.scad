// Hulls, sums and sizes of booleans, and of extrusions that are not convex.
$fn = 10;
hull() difference() { sphere(6); translate([2, -8, -8]) cube(16); rotate([0, 30, 0]) cylinder(r = 3, h = 9); }
translate([14, 0, 0]) minkowski() { linear_extrude(2) polygon([[0, 0], [8, 0], [8, 2], [2, 2], [2, 8], [0, 8]]); cylinder(r1 = 1, r2 = 0, h = 1, $fn = 4); }
translate([0, 14, 0]) resize([10, 0, 4], auto = true) intersection() { cube(8, center = true); rotate(30) sphere(5); }
translate([18, 18, 0]) hull() rotate_extrude(angle = 120) translate([4, 0]) circle(1.5);
