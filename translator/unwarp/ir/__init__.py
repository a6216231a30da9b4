"""The typed, structured, monomorphic form of device code."""
