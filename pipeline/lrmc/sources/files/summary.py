"""Saying how a file was read, so that a misreading is seen at once."""

import logging
from collections.abc import Sequence

import polars as pl

from lrmc.sources.files.aliases import Named, locate
from lrmc.sources.files.games.seasons import UNKNOWN_SEASON
from lrmc.sources.files.quoting import listed, quoted
from lrmc.sources.files.tables.table import Table
from lrmc.wording import spans

log = logging.getLogger(__name__)

_SHOWN = [
    *("home_team", "away_team", "home_team_id", "away_team_id", "home_points", "away_points", "kickoff"),
    *("season", "week", "season_type", "neutral_site", "site", "completed", "status", "game_id"),
]
_SIDE_NAMES = {
    "home and away": ("home", "away"),
    "winner and loser": ("winner", "loser"),
    "first and second": ("first", "second"),
    "team and opponent": ("own", "opponent"),
}


def log_reading(tables: Sequence[Table], named: Named, games: pl.DataFrame) -> None:
    if not (games.height and log.isEnabledFor(logging.INFO)):
        return
    teams = pl.concat([games["home_team_id"], games["away_team_id"]]).n_unique()
    seasons = spans(sorted(set(games["season"].unique()) - {UNKNOWN_SEASON}))
    counts = {
        "without a result": (~games["completed"]).sum(),
        "left out for their season type": (~games["season_type"].is_in(["regular", "postseason"])).sum(),
        "more rows left out as a game's second or a repeated header": sum(table.height for table in tables)
        - games.height,
    }
    log.info(
        "Read %s games of %s teams, in %s: %s at neutral sites%s.",
        f"{games.height:,}",
        f"{teams:,}",
        seasons or "one season",
        f"{games['neutral_site'].sum():,}",
        "".join(f", {count:,} {what}" for what, count in counts.items() if count),
    )
    for columns in dict.fromkeys(_columns(table, named) for table in tables if table.height):
        log.info("%s", columns)
    if encodings := sorted({table.encoding for table in tables if table.encoding}):
        log.info("Encoding: %s.", ", ".join(encodings).replace("utf", "UTF"))


def _columns(table: Table, named: Named) -> str:
    layout, headers = locate(table.headers, named), table.headers
    first, second = _SIDE_NAMES[layout.pairing]
    fields = _SHOWN + ([] if layout.has("home_points") else ["score"])
    used = ", ".join(
        f"{field.replace('home', first).replace('away', second)}={quoted(headers[layout.positions[field]])}"
        for field in fields
        if layout.has(field)
    )
    unused = [header for at, header in enumerate(headers) if header and at not in layout.positions.values()]
    return f"Columns: {used}." + (f" Not used: {listed(unused, most=8)}." if unused else "")
