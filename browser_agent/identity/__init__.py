"""Checking a claimed identity against a gallery and the web."""
