"""Starting and ending Chrome, on this machine or on a Grid."""
