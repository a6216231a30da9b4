"""Turns a translated program into a source tree, or into a cached executable."""
