// An empty outline makes a sum empty.
// options: --snapshot
// expect: volume 1
cube(1);
linear_extrude(1) minkowski() { circle(3); square(0); }
