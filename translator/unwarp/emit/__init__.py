"""Prints device-stage IR as C++."""
