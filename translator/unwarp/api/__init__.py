"""Launches kernels from Python. The package `unwarp` exports what is public."""
