"""One step: where its code comes from, running it, looking at the page, and storing it."""
