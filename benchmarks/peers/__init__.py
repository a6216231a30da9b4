"""Times ordinary CUDA kernels, ported by unwarp, beside their twins on OpenCL CPU runtimes."""
