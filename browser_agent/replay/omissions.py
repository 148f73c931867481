"""What a recording leaves out, gathered so that each reason is one warning."""

from collections import defaultdict

from browser_agent.core.text import one_line

ADDRESSES_NAMED = 5


class Omissions:
    def __init__(self) -> None:
        self._addresses: dict[str, dict[str, None]] = defaultdict(dict)

    def add(self, sentence: str, url: str) -> None:
        # A query may hold a token, and makes one address look like many.
        self._addresses[sentence][one_line(url.partition("?")[0], 200)] = None

    def take(self) -> list[str]:
        taken, self._addresses = self._addresses, defaultdict(dict)
        return [f"{sentence}: {_some(list(urls))}" for sentence, urls in list(taken.items())]


def _some(urls: list[str]) -> str:
    more = f" and {len(urls) - ADDRESSES_NAMED:,} more" if len(urls) > ADDRESSES_NAMED else ""
    return ", ".join(urls[:ADDRESSES_NAMED]) + more
