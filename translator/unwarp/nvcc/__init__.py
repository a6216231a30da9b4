"""`unwarp-nvcc`, which stands in for nvcc in an existing build."""
