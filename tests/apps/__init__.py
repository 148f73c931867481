"""Real applications to run the agent against: a Django admin project, and Gitea."""
