"""What is stored: run folders, recordings, conversations and reports."""
