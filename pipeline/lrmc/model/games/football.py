"""Telling college football from any other league."""

from lrmc.model.numerics import Bools


def is_college_football(*is_ranked: Bools) -> bool:
    """From whether each team, or each side, is ranked: only college football has opponents that are not."""
    return not all(each.all() for each in is_ranked)
