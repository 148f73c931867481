"""Routines on Django admin and Gitea, judged by those apps' own data: `python -m benchmarks.routines --help`."""
