"""The MCP servers: one that runs tasks with its own model, and one whose client is the model."""
