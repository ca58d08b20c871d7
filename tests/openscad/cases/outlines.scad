// 2D operations, and projections of solids.
$fn = 14;
module ell() polygon([[0, 0], [8, 0], [8, 3], [3, 3], [3, 8], [0, 8]]);
linear_extrude(2) {
  offset(-1) offset(2) ell();
  translate([12, 0]) offset(delta = 1, chamfer = true) mirror([1, -1]) ell();
  translate([24, 0]) minkowski() { difference() { square(8); translate([4, 4]) circle(3); } rotate(20) square(1); }
  translate([4, 16]) projection() rotate([40, 20, 0]) difference() { cube(7, center = true); cylinder(r = 2.5, h = 9, center = true); }
  translate([16, 16]) projection(cut = true) difference() { cylinder(r = 5, h = 3); rotate([0, 35, 0]) cube([3, 4, 9], center = true); }
  translate([28, 16]) text("Wo", size = 5, halign = "center", valign = "center", spacing = 1.1);
}
