"""Writes a report out. Each module has one format."""
