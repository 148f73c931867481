"""The `browser_agent` pytest fixture."""
