"""Runs the threads of each phase in gangs: as the lanes of vectors, under a mask."""
