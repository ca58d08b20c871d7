include <MCAD/motors.scad>
linear_extrude(3) difference() {
  square(50, center = true);
  stepper_motor_mount(17, mochup = false);
}
