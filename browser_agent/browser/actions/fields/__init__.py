"""Entering values: typing into fields and editors, and choosing from dropdowns."""
