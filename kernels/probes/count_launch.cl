// The smallest kernel whose run can be verified.
kernel void count_launch(global uint* count) { ++*count; }
