"""Reads CUDA C++ with libclang, and lowers its device code to the IR."""
