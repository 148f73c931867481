"""Pages' WebSockets: following them, waiting for their replies, and standing in for a recorded site."""
