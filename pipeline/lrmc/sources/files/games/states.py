"""Whether each game was finished, called off or is still to come."""

import polars as pl

from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import Fields, cells

# Words of a status column.
_POSTPONED = "postpon|^ppd$"
_CALLED_OFF = f"cancel|abandon|no.contest|not.played|{_POSTPONED}"
_FINISHED = "final|^f[/t]|^f$|complete|finished|full.?time|forfeit"
_UNFINISHED = (
    r"sched|upcoming|not.started|unfinished|incomplete|to.come|pre.?game|delay|suspend|interrupt|progress|live|in.play"
    r"|half|quarter|period|inning|break|^ht$|\b[qhp] ?\d|\b\d ?[qhp]\b|\d(st|nd|rd|th)\b|\d:\d\d|\d'"
)


def states(table: Table, fields: Fields, is_feed: bool) -> Fields:
    """`completed` and the flags beside it, with no nulls."""
    flags = {
        flag: cells.filled(fields[flag], False) for flag in ("cancelled", "is_postponed", "is_forfeit", "is_time_tbd")
    }
    completed, home, away = fields["completed"], fields["home_points"], fields["away_points"]
    if (status := fields.get("status")) is not None:
        flags["cancelled"] |= _says(status, _CALLED_OFF)
        flags["is_postponed"] |= _says(status, _POSTPONED)
        flags["is_forfeit"] |= _says(status, "forfeit")
        # ESPN's word, which the keyless files can have days before their own flag.
        completed = completed | (_says(status, "^status_final") & home.is_not_null() & away.is_not_null())
    if not completed.has_nulls():
        return flags | {"completed": completed}

    # A postponed game that has a score has since been played.
    was_made_up = flags["is_postponed"] & ((home != 0) | (away != 0)).fill_null(False)
    has_no_result = flags["cancelled"] & ~was_made_up
    if status is not None:
        has_no_result |= _says_unfinished(status)
    if not is_feed:
        table.refuse(
            (home.is_null() != away.is_null()) & completed.is_null() & ~has_no_result,
            "only one team has a score. Give both, or neither for an unplayed game.",
        )
    return flags | {"completed": cells.filled(completed, home.is_not_null() & away.is_not_null() & ~has_no_result)}


def _says(status: pl.Series, words: str) -> pl.Series:
    return status.str.contains(words).fill_null(False)


def _says_unfinished(status: pl.Series) -> pl.Series:
    """A status with words of both kinds, such as "Final, 2nd OT", is finished."""
    says_finished = _says(status, _FINISHED) & ~_says(status, "unfinished|incomplete")
    return _says(status, _UNFINISHED) & ~says_finished
