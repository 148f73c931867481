"""Acting on a page as a person would."""
