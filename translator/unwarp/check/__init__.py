"""Runs a port beside its reference or a recording, and judges what they write."""
