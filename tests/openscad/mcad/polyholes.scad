use <MCAD/polyholes.scad>
difference() {
  cube([60, 14, 4]);
  for (d = [1:6]) translate([d * 8, 7, 0]) polyhole(4, d);
}
