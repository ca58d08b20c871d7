// The program that traces a frame with the megakernel.
#include "geometry/transform.cl"
#include "integrator/trace.cl"
