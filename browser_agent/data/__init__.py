"""Rows and documents, from files and into them."""
