"""A file's own text, made fit for a message."""

from collections.abc import Sequence


def quoted(value: object) -> str:
    """A value as a message shows it: escaped, and short."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(headers: Sequence[str], most: int = 40) -> str:
    return ", ".join(quoted(header) for header in headers[:most]) + (", ..." if len(headers) > most else "")
