"""Chrome: its life, what the agent sees of a page, and the verbs that act on one."""
