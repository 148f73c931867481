"""A search for silent misses on real apps, with no model.

`census.py` compares what an observation lists with Chrome's accessibility tree. `trials.py` drives a widget with the
verbs, and asks the app what came of it. `plans/` says where to look and what to try in each app.
"""
