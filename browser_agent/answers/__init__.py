"""What an answer has to meet: its shape and its evidence."""
