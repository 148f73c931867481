"""Elements that have been found: where they are, and their numbers."""
