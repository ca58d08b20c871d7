use <MCAD/nuts_and_bolts.scad>
difference() {
  translate([-8, -8, 0]) cube([16, 16, 10]);
  nutHole(5);
  boltHole(5, length = 10);
}
