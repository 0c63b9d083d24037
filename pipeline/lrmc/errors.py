"""Failures that a user can act on. The command line prints these without a traceback."""


class LrmcError(Exception):
    """Something is wrong with the input, the source or the warehouse; the message says what."""


class TransientError(LrmcError):
    """A failure that may pass by itself, so a scheduled run tries again."""


class RefusedError(LrmcError):
    """A run was asked for what cannot be done, and changed nothing."""


class QuotaError(LrmcError):
    """The month's API calls are spent."""


def summarise(lines: list[str], most: int = 10) -> str:
    return "\n".join(lines[:most]) + (f"\nAnd {len(lines) - most} more." if len(lines) > most else "")
