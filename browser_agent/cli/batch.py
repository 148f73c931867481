"""`batch`."""


def batch() -> None:
    """Run many tasks or claims from a file."""
    raise NotImplementedError
