"""What a page holds, for code that asks: its whole text, and its pictures."""
