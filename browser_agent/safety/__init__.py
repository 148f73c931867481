"""Which hosts may be reached, and what must never be shown."""
