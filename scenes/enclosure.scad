// A box for a circuit board, with a lid.
/* [Box] */
height = 24; // [14:40]
wall = 2; // [0.6:0.2:4]
/* [Board] */
post_height = 6; // [2:16]
$fn = 40;
module rounded(size, r) hull() for (x = [r, size.x - r], y = [r, size.y - r]) translate([x, y]) cylinder(r = r, h = size.z);
holes = [for (x = [10, 70], y = [10, 42]) [x, y, 0]];
module box() {
  difference() {
    rounded([80, 52, height], 6);
    translate([wall, wall, wall]) rounded([80 - 2 * wall, 52 - 2 * wall, height], 6 - wall);
    for (x = [18:5:62]) translate([x, 5, 9]) rotate([90, 0, 0]) hull() for (y = [0, height - 16]) translate([0, y]) cylinder(d = 2.4, h = 6);
  }
  for (hole = holes) translate(hole) difference() { cylinder(d = 7, h = wall + post_height); cylinder(d = 2.6, h = 30); }
}
module board() {
  difference() {
    translate([5, 5, 0]) rounded([70, 42, 1.6], 3);
    for (hole = holes) translate(hole) cylinder(d = 3, h = 5, center = true);
  }
  translate([20, 18, 1.6]) cube([16, 16, 2.5]);
  translate([56, 26, 1.6]) cylinder(d = 11, h = 16);
}
module lid() {
  rounded([80, 52, wall], 6);
  translate([wall + 0.2, wall + 0.2, -3]) difference() {
    rounded([79.6 - 2 * wall, 51.6 - 2 * wall, 3], 5.8 - wall);
    translate([0.6, 0.6, -1]) rounded([78.4 - 2 * wall, 50.4 - 2 * wall, 4], 5.2 - wall);
  }
}
box();
color("seagreen") translate([0, 0, wall + post_height]) board();
translate([0, 0, height]) lid();
