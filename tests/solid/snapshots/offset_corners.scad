// A round corner has facets of 72 degrees and then of 18: 25 + 20 + 2 (sin 72 + sin 18).
// options: --snapshot
// expect: volume 47.5201
linear_extrude(1) offset(r = 1, $fn = 5) square(5);
