// A turn that comes to one segment joins its ends the short way round, and two segments may be very wide.
rotate_extrude(angle = 200, $fn = 3) translate([10, 0]) square([8, 3]);
translate([0, 0, 6]) rotate_extrude(angle = -300, $fn = 3) translate([-12, 0]) square([8, 3]);
translate([0, 0, 12]) rotate_extrude(angle = 104, $fn = 45) translate([10, 0]) square([4, 3]);
