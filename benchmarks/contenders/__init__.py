"""The programs that the tour compares. Each is run in a process of its own."""
