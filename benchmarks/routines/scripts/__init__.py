"""A plain Playwright script for each job, as the yardstick for speed.

They are model-written, in the style of a QA engineer's own. They need `pip install playwright`, and use the system's
Chromium. Each runs as `python -m benchmarks.routines.scripts.JOB LOGIN_URL INPUTS_AS_JSON`, with the password in
PASSWORD, and prints its answer as JSON. They import nothing of the benchmark's, which would count in their time.
"""
