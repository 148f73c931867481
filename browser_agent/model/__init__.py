"""Asking a model: providers, retries, spending, and what is sent and received."""
