"""Plumbing that knows nothing of browsers or models."""
