// As near to empty as a kernel can be that leaves proof of having run.
kernel void count_launch(global uint* count) { ++*count; }
