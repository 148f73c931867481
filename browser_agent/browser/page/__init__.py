"""Looking at a page: waiting for it, finding things, and observing it."""
