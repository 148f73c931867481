"""Turning what a run did into a routine."""
