"""Rewrites of the IR. A pass returns a new tree and keeps no state."""
