// The program that traces a frame.
#include "trace.cl"
#include "transform.cl"
