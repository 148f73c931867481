"""Routines: files of code that repeat a job with no model, how they are learnt, checked and repaired."""
