"""From a CSV file, JSON Lines or a workbook to records of text."""
