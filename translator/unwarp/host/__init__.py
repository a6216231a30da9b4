"""Edits host code: stubs for kernels, device lambdas, and the table that binds them."""
