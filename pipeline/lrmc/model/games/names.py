"""Comparing teams' names across publishers."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A name without case, accents, spaces or punctuation. The SQL macro `name_key` gives the same."""
    letters = (letter.lower() for letter in unicodedata.normalize("NFD", name) if letter.isalnum())
    return unicodedata.normalize("NFC", "".join(letters))
