"""One table's rows as games: what the table leaves out is filled in, and what cannot be true is refused."""

import logging

import polars as pl

from lrmc.sources.files.aliases import SIDES, Pairing
from lrmc.sources.files.games.ids import team_ids
from lrmc.sources.files.games.seasons import season_fields
from lrmc.sources.files.games.states import states
from lrmc.sources.files.quoting import quoted
from lrmc.sources.files.tables.table import Table
from lrmc.sources.files.values import Fields, Values, cells
from lrmc.sources.files.values.fields import SEASON_TYPES
from lrmc.sources.schemas import RAW_GAMES

log = logging.getLogger(__name__)

UNDECIDED_TEAM = "TBD"
_STAND_IN_IDS = list(range(-9, 0))  # ESPN's, for a team that is not decided
# Only regular and postseason games are rated, so a word outside this list would silently lose its games.
KNOWN_SEASON_TYPES = frozenset(
    [*SEASON_TYPES.values(), "spring_regular", "spring_postseason", "allstar", "offseason", "exhibition"]
)

# Beyond `RAW_GAMES`, for the steps that look across tables.
_WORKING_FIELDS = ["season_date", "is_calendar_year", "listed_by"]


def table_games(values: Values, is_feed: bool) -> pl.DataFrame:
    """Game ids, and seasons that follow from `season_date`, may still be null."""
    table, fields = values.table, dict(values.fields)
    if "conference_competition" in fields:
        # This flag wins, since conference_game may only mean that both sides are in one conference.
        fields["conference_game"] = cells.filled(fields["conference_competition"], fields["conference_game"])
    if values.round_names is not None:
        fields["week"] = _weeks_of_undated_games(table, fields, values.round_names)
    fields |= states(table, fields, is_feed)
    fields |= _teams(table, fields, is_feed)
    fields |= season_fields(table, fields, values.season_is_headed_year)
    lists_own_games = values.pairing == "team and opponent"
    fields["listed_by"] = fields["home_team_id"] if lists_own_games else cells.nulls(table.height, pl.Int64())

    _refuse_impossible_games(table, values.pairing, fields)
    if not is_feed:
        _refuse_unknown_season_types(table, fields["season_type"])
    if values.is_first_team_away.any():
        fields |= _swapped_sides(fields, values.is_first_team_away)
    return pl.DataFrame([fields[field].alias(field) for field in [*RAW_GAMES, *_WORKING_FIELDS]])


def _weeks_of_undated_games(table: Table, fields: Fields, round_names: pl.Series) -> pl.Series:
    """Where some rounds have names, every dated game loses its week, and gets one from its date later."""
    is_undated = fields["kickoff"].is_null()
    table.refuse(
        round_names.is_not_null() & is_undated,
        "the week {!r} is not a number. Give a number, or the game's date.",
        round_names,
    )
    log.info("%s has %s for a week, so weeks come from the dates.", table.name, quoted(round_names.drop_nulls()[0]))
    return fields["week"].set(~is_undated, None)


def _teams(table: Table, fields: Fields, is_feed: bool) -> Fields:
    """Each side's name, classification and id."""
    has_ids = (fields["home_team_id"] > 0).any() or (fields["away_team_id"] > 0).any()
    teams = {}
    for side in SIDES:
        teams[f"{side}_team"] = _names(table, fields, side, has_ids)
        if (is_fbs := fields.get(f"{side}_is_fbs")) is not None:
            stated = is_fbs.replace_strict({True: "fbs", False: "other"}, default=None)
            teams[f"{side}_classification"] = cells.filled(fields[f"{side}_classification"], stated)
    teams["home_team_id"], teams["away_team_id"] = team_ids(
        table,
        given=(fields["home_team_id"], fields["away_team_id"]),
        names=(teams["home_team"], teams["away_team"]),
        must_match=cells.constant(False, table.height, pl.Boolean()) if is_feed else fields["completed"],
    )
    return teams


def _names(table: Table, fields: Fields, side: str, has_ids: bool) -> pl.Series:
    """A published schedule lists bowls before their teams are known."""
    names, is_unplayed = fields[f"{side}_team"], ~fields["completed"]
    if has_ids and is_unplayed.any():
        is_stand_in = fields[f"{side}_team_id"].is_in(_STAND_IN_IDS) & is_unplayed
        undecided = cells.constant(UNDECIDED_TEAM, table.height, pl.String())
        names = undecided.zip_with(is_stand_in.fill_null(False), names)
    if names.has_nulls():
        may_be_undecided = fields["game_id"].is_not_null() & is_unplayed
        table.refuse(names.is_null() & ~may_be_undecided, "a team's name is missing.")
    return cells.filled(names, UNDECIDED_TEAM)


def _refuse_impossible_games(table: Table, pairing: Pairing, fields: Fields) -> None:
    home, away, completed = fields["home_points"], fields["away_points"], fields["completed"]
    if pairing == "winner and loser":
        table.refuse(completed & (home < away), "the winner has fewer points than the loser.")
    # The model refuses these faults by game id. A made-up id would tell the user nothing, so name the row here.
    if not fields["game_id"].has_nulls() and (fields["game_id"] >= 0).all():
        return
    lacks_own_id = (fields["game_id"] < 0).fill_null(True)
    table.refuse(lacks_own_id & completed & (home.is_null() | away.is_null()), "a finished game lacks a score.")
    table.refuse(lacks_own_id & completed & ((home < 0) | (away < 0)), "a score is negative.")
    plays_itself = (fields["home_team_id"] == fields["away_team_id"]) & (fields["home_team"] != UNDECIDED_TEAM)
    table.refuse(lacks_own_id & plays_itself, "{!r} plays itself.", fields["home_team"])


def _refuse_unknown_season_types(table: Table, types: pl.Series) -> None:
    if unknown := set(types.drop_nulls().unique()) - KNOWN_SEASON_TYPES:
        table.refuse(
            types.is_in(list(unknown)),
            "the season type {!r} is unknown. Write regular or postseason, or exhibition to leave it out.",
            types,
        )


def _swapped_sides(fields: Fields, is_swapped: pl.Series) -> Fields:
    swapped = {}
    for home in (field for field in RAW_GAMES if field.startswith("home_")):
        away = home.replace("home_", "away_")
        swapped[home] = fields[away].zip_with(is_swapped, fields[home])
        swapped[away] = fields[home].zip_with(is_swapped, fields[away])
    return swapped
