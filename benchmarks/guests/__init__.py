"""A trial of `verify` that can fail: hard cases, drawn and labelled from a seed."""

import sys
from pathlib import Path

# The figures come from fixtures/drawings, whose modules import each other by their bare names.
sys.path.append(str(Path(__file__).parents[2] / "fixtures" / "drawings"))
