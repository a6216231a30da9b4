"""Joins the front end, a target and the host edits into one translation."""

from unwarp.pipeline.translation import translate

__all__ = ["translate"]
