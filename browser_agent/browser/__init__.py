"""Chrome's life, and everything that looks at or acts on a page."""
