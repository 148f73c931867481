"""Drawing a snapshot of a page again, out of sight, with some of its words highlighted."""
