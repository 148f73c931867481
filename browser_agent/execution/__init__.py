"""The process that runs generated code, its guard, and users' tools."""
