"""Loopback servers and process helpers, shared by the tests and the benchmarks."""
