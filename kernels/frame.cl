// The program that traces a frame.
#include "geometry/transform.cl"
#include "integrator/trace.cl"
