"""WebSockets on a tape: recording their messages, and playing them back."""
