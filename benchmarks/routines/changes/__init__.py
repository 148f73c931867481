"""Changes to the apps. `first` is the set to develop against; `held_out` is kept unread for a last check."""
