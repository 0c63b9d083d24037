"""Stage 4: cells become numbers, flags, times and tidy text. No later stage looks at a cell."""

from dataclasses import dataclass, replace

import polars as pl

from lrmc.sources.files.aliases import Pairing, fold
from lrmc.sources.files.columns import Columns
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import cells
from lrmc.sources.files.values.dates import kickoffs
from lrmc.sources.files.values.fields import READERS, is_round_name, numbered_weeks
from lrmc.sources.files.values.scores import split_scores
from lrmc.sources.files.values.sites import marked_opponents, neutral_and_swapped
from lrmc.sources.schemas import RAW_GAMES

Fields = dict[str, pl.Series]


@dataclass(frozen=True)
class Values:
    """What one table says. Its `home_` fields are those of the team that it names first."""

    table: Table  # for messages that name a row
    pairing: Pairing
    fields: Fields  # all of `RAW_GAMES`, null where the table does not say, and others such as `status`
    is_first_team_away: pl.Series
    round_names: pl.Series | None  # the week cells that hold a name, null elsewhere; None if there are none
    season_is_headed_year: bool  # such a column may only repeat the year of the date


def typed_values(columns: Columns, *, is_feed: bool = False) -> Values:
    table, columns = columns.table, _with_one_value_a_cell(columns)
    # A feed's weeks are asked for by number, so a word among them is damage.
    readers = READERS if is_feed else READERS | {"week": numbered_weeks}
    fields = {
        field: read(table, column)
        for field, column in columns.by_field.items()
        if field != "team" and (read := readers.get(field.removeprefix("home_").removeprefix("away_")))
    }
    fields["neutral_site"], is_first_team_away = neutral_and_swapped(columns)
    fields |= {field: cells.nulls(table.height, dtype) for field, dtype in RAW_GAMES.items() if field not in fields}
    is_headed_year = columns.has("season") and fold(columns["season"].name) == "year"
    return Values(
        table,
        columns.layout.pairing,
        fields,
        is_first_team_away,
        round_names=_round_names(columns) if columns.has("week") and fields["week"].has_nulls() else None,
        season_is_headed_year=is_headed_year and "season" not in dict(columns.named),
    )


def _with_one_value_a_cell(columns: Columns) -> Columns:
    """Split a score such as 2-1, an opponent such as "@ Oak", and a date that is also to give the season."""
    layout = columns.layout
    split: Fields = {}
    if not columns.has("home_points", "away_points"):
        split |= split_scores(columns)
    if layout.pairing == "team and opponent" and layout.has("away_team"):
        split |= marked_opponents(columns)
    if layout.has("season") and layout.positions["season"] == layout.positions.get("kickoff"):
        split["season"] = kickoffs(columns.table, columns["kickoff"]).dt.year()
    return replace(columns, by_field=columns.by_field | split)


def _round_names(columns: Columns) -> pl.Series | None:
    is_name = cells.convert(columns.table, columns["week"], is_round_name, pl.Boolean())
    return (
        cells.as_strings(columns.table, columns["week"]).set(~is_name.fill_null(False), None) if is_name.any() else None
    )
