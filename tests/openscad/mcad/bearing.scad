include <MCAD/bearing.scad>
bearing(model = 608);
