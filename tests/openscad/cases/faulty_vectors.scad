// What a misspelled variable makes of a size or a transform.
cube([3, 4, undef]);
translate([8, 0, 0]) scale([2, undef, 4]) mirror([0, 1, undef]) cube([1, 2, 3]);
translate([0, 9, 0]) rotate([30, undef, 40]) cube([2, 3, 4]);
translate([undef, 5, 5]) cube([1, 1, 6]);
