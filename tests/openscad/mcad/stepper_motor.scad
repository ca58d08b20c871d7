include <MCAD/stepper.scad>
motor(Nema17);
