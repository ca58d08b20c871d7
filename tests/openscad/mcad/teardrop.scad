use <MCAD/teardrop.scad>
difference() {
  cube([10, 20, 20], center = true);
  teardrop(5, 10, 90);
}
