"""The `unwarp` command."""
