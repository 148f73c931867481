"""What the data verbs do: rows and text from files and pages, and saving them."""
