"""Looking for each value of a structured answer in what the run read."""
