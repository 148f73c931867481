"""Adapters for the hosts that the agent plugs into."""
