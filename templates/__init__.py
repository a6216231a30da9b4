"""Jinja2 templates, installed as `unwarp.templates`."""
