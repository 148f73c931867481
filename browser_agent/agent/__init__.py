"""The loop: model, code executor, memory and the runner that wires them to a browser."""
