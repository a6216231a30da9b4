"""Lark grammars, installed as `unwarp.grammars`."""
