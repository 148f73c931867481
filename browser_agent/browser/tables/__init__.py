"""Turning what a person sees as a table on a page into rows. Start at reading.py."""
