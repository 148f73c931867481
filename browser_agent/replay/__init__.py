"""Recordings: their format, playing them, and telling when a run has left one."""
