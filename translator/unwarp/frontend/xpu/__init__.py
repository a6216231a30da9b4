"""Reads the XPU dialect with real address spaces: checks it, and finds what to edit in it."""
