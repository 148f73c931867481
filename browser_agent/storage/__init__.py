"""What is kept in the home folder: runs, conversations and reports."""
