"""What sources say: text as words, figures and dates, and pages and files as records of cells."""
