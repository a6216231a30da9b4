"""The C++ runtime, installed as `unwarp.runtime`."""
