"""Against the spread. The view `pick_sheet` says the same in SQL, for those who query the file."""

import polars as pl


def cover[Margin: (float, pl.Expr)](forecast: Margin, line: Margin, result: Margin) -> Margin:
    """Positive if the side that the forecast likes more than the line does went on to cover, and negative if not.

    It is 0 for a push, or a forecast that equals the line. All three are the home side's margins.
    """
    return (forecast - line) * (result - line)
