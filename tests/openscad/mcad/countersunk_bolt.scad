use <MCAD/metric_fastners.scad>
csk_bolt(6, 20);
