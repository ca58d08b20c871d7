// The program that draws a frame.
#include "post.cl"
#include "trace.cl"
#include "transform.cl"
