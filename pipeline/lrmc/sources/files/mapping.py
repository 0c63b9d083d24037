"""The one column mapping: tables from any source become `RAW_GAMES`."""

import logging
import re
from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files import cells, ids
from lrmc.sources.files.aliases import SIDES, Layout, fold
from lrmc.sources.files.dates import kickoffs
from lrmc.sources.files.layouts import each_game_once, is_games_header, with_both_sides
from lrmc.sources.files.seasons import crosses_new_year, seasons_of_dates, with_bowls, year_in_name
from lrmc.sources.files.sites import neutral_and_swapped
from lrmc.sources.files.table import Table, listed, quoted
from lrmc.sources.schemas import RAW_GAMES

log = logging.getLogger(__name__)

REQUIRED = ("home_team", "away_team", "home_points", "away_points")
UNDECIDED_TEAM = "TBD"
_STAND_IN_IDS = list(range(-9, 0))  # ESPN's, for a team that is not decided
SEASON_TYPES = {
    **dict.fromkeys(["regular", "reg", "regularseason"], "regular"),
    **dict.fromkeys(["postseason", "post", "playoff", "playoffs", "bowl"], "postseason"),
    **dict.fromkeys(["preseason", "pre"], "preseason"),
    **{"1": "preseason", "2": "regular", "3": "postseason", "4": "offseason"},  # ESPN's
}
# Only regular and postseason games are rated, so a word outside this list would lose its games unseen.
KNOWN_SEASON_TYPES = frozenset(
    [*SEASON_TYPES.values(), "spring_regular", "spring_postseason", "allstar", "offseason", "exhibition"]
)

# Words of a status column.
_POSTPONED = "postpon|^ppd$"
_CALLED_OFF = f"cancel|abandon|no.contest|not.played|{_POSTPONED}"
_FINISHED = "final|^f[/t]|^f$|complete|finished|full.?time|forfeit"
_UNFINISHED = (
    r"sched|upcoming|not.started|unfinished|incomplete|to.come|pre.?game|delay|suspend|interrupt|progress|live|in.play"
    r"|half|quarter|period|inning|break|^ht$|\b[qhp] ?\d|\b\d ?[qhp]\b|\d(st|nd|rd|th)\b|\d:\d\d|\d'"
)
_WEEK_WORD = re.compile(r"(?i)^(week|wk)\.? ?")
_POLL_RANK = re.compile(r"^(\(\d{1,3}\) ?|#\d{1,3} )")

Fields = dict[str, pl.Series]


def raw_games(name: str, tables: Sequence[Table], *, is_feed: bool = False) -> pl.DataFrame:
    """The games of all the tables. A feed's rows cannot be edited, so they are refused less readily."""
    require_named_columns(tables)
    for table in tables:
        _require_teams_and_scores(table)
    parts = [(table, _games(table, is_feed)) for table in tables if table.height]
    if not parts:
        return RAW_GAMES.to_frame()
    refuse_mixed_team_ids([(table.name, games) for table, games in parts])
    games = _with_seasons(name, pl.concat([games for _, games in parts]))
    games = ids.with_game_ids(each_game_once(name, games).select(RAW_GAMES.names()))
    if not is_feed:
        ids.refuse_shared_game_ids(name, games)
        games = with_bowls(games) if games["season_type"].has_nulls() else games
    return games


def _with_seasons(name: str, games: pl.DataFrame) -> pl.DataFrame:
    """Across all the tables, since a file of January's games belongs with the autumn's."""
    if games["is_calendar_year"].all() and crosses_new_year(games["season_date"]):
        games = games.with_columns(season=pl.lit(None, pl.Int32))
    if not games["season"].has_nulls():
        return games
    unstated = games.with_columns(pl.when(pl.col("season").is_null()).then("season_date"))
    return games.with_columns(pl.col("season").fill_null(seasons_of_dates(name, unstated)))


def refuse_mixed_team_ids(parts: Sequence[tuple[str, pl.DataFrame]]) -> None:
    """Publishers spell names differently, so matching across files would split some team in two."""
    if len(parts) < 2:
        return
    has_ids = {(games["home_team_id"] > 0).any(): name for name, games in parts if games.height}
    if len(has_ids) == 2:
        raise LrmcError(
            f"{has_ids[True]} has team ids and {has_ids[False]} has none, so one team could count as two. "
            "Give both the same ids, or use them separately."
        )


def require_named_columns(tables: Sequence[Table]) -> None:
    found = {fold(header) for table in tables for header in table.headers}
    for table in tables:
        if absent := [header for _, header in table.named if header and fold(header) not in found]:
            raise LrmcError(f"{table.name} has no column {absent[0]!r}. Its columns include {listed(table.headers)}.")


def _require_teams_and_scores(table: Table) -> None:
    layout = table.layout()
    if (table.columns or table.height) and not is_games_header(layout):
        missing = [field for field in REQUIRED if not layout.has(field)]
        options = " ".join(f"--column {field}=HEADER" for field in missing)
        raise LrmcError(
            f"{table.name} needs columns for two teams and two scores, and has none for {', '.join(missing)}. "
            f"Its columns include {listed(table.headers)}. Name them with {options} (columns= in Python). "
            "If those are not headers, save the games with a header row and one value to a cell."
        )


def _week(cell: str) -> int | None:
    return cells.whole_number(_WEEK_WORD.sub("", cell))


def _is_round_name(cell: str) -> bool:
    """As Wildcard, Bowls or Round of 16."""
    week = _WEEK_WORD.sub("", cell)
    return week.lower() not in cells.MISSING and any(map(str.isalpha, week))


def numbered_weeks(table: Table, column: pl.Series) -> pl.Series:
    """A round's name is no week."""
    return cells.integers(table, column, lambda cell: None if _is_round_name(cell) else _week(cell))


def _season(cell: str) -> int | None:
    return cells.whole_number(re.sub(r"^(\d{4}) ?[-/\N{EN DASH}] ?(\d\d|\d{4})$", r"\1", cell))


def _rounded(cell: str) -> int | None:
    value = cells.number(cell)
    return None if value is None else round(value)


def _seed(cell: str) -> int | None:
    return int(cell) if cell.isascii() and cell.isdecimal() and len(cell) < 4 else None


def _label(cell: str) -> str:
    return "" if cell.lower() in cells.MISSING else cell


def _season_type(cell: str) -> str:
    return SEASON_TYPES.get(fold(cell.removesuffix(".0")), _label(cell).lower())


def _team(cell: str) -> str:
    return _POLL_RANK.sub("", cell) if cell.startswith(("(", "#")) else cell


# How each field is read. Both sides' columns share an entry.
READERS: dict[str, Callable[[Table, pl.Series], pl.Series]] = {
    "game_id": ids.given_ids,
    "season": partial(cells.integers, parse=_season),
    "week": partial(cells.integers, parse=_week),
    "season_type": partial(cells.texts, clean=_season_type),
    "kickoff": kickoffs,
    "completed": cells.flags,
    **dict.fromkeys(["cancelled", "is_postponed", "is_forfeit", "is_time_tbd"], cells.flags),
    "status": partial(cells.texts, clean=str.lower),
    "conference_game": cells.flags,
    "conference_competition": cells.flags,
    "notes": cells.texts,
    "playoff_round": cells.texts,
    "seed": partial(cells.integers, parse=_seed),
    "team_id": ids.given_ids,
    "team": partial(cells.texts, clean=_team),
    "conference": partial(cells.texts, clean=_label),
    "classification": partial(cells.texts, clean=lambda cell: _label(cell).lower()),
    "is_fbs": cells.flags,
    "points": cells.integers,
    "pregame_elo": partial(cells.integers, parse=_rounded),
}


def _games(table: Table, is_feed: bool) -> pl.DataFrame:
    """One table's games. Game ids, and seasons that follow from `season_date`, may still be null."""
    layout = table.layout()
    table, layout = with_both_sides(_without_repeated_headers(table, layout), layout)
    # A feed's weeks are asked for by number, so a word among them is damage.
    readers = READERS if is_feed else READERS | {"week": numbered_weeks}
    fields = {
        field: reader(table, table.columns[position])
        for field, position in layout.positions.items()
        if field != "team" and (reader := readers.get(field.removeprefix("home_").removeprefix("away_")))
    }
    for field in RAW_GAMES.keys() - fields.keys():
        fields[field] = cells.nulls(table.height, RAW_GAMES[field])

    if "conference_competition" in fields:
        # The other flag may only mean that both sides are members.
        fields["conference_game"] = _filled(fields["conference_competition"], fields["conference_game"])
    _drop_weeks_beside_round_names(table, layout, fields)
    _fill_state(table, fields, is_feed)
    _fill_teams(table, fields, is_feed)
    _fill_season(table, layout, fields)
    lists_own_games = layout.pairing == "team and opponent"
    fields["listed_by"] = fields["home_team_id"] if lists_own_games else cells.nulls(table.height, pl.Int64())
    _refuse_impossible_games(table, layout, fields)
    _fill_season_type(table, fields, is_feed)
    fields["neutral_site"], swapped = neutral_and_swapped(table, layout)
    if swapped.any():
        _swap_sides(fields, swapped)
    return pl.DataFrame(
        [fields[field].alias(field) for field in [*RAW_GAMES, "season_date", "is_calendar_year", "listed_by"]]
    )


def _filled(column: pl.Series, default: object) -> pl.Series:
    if not column.has_nulls():
        return column
    if not isinstance(default, pl.Series):
        default = cells.constant(default, len(column), column.dtype)
    return column.zip_with(column.is_not_null(), default)


def _without_repeated_headers(table: Table, layout: Layout) -> Table:
    team, points = (
        table.columns[next(layout.positions[field] for field in fields if layout.has(field))]
        for fields in (("home_team", "home_team_id"), ("home_points", "score"))
    )
    if team.dtype != pl.String or points.dtype != pl.String:
        return table
    return table.without((team == team.name) & points.str.contains(r"^\pL"))


def _drop_weeks_beside_round_names(table: Table, layout: Layout, fields: Fields) -> None:
    """Only the dates put named rounds in order, and the numbered weeks may not be calendar weeks."""
    if not (layout.has("week") and fields["week"].has_nulls()):
        return
    column, is_undated = table.columns[layout.positions["week"]], fields["kickoff"].is_null()
    is_named = cells.convert(table, column, _is_round_name, pl.Boolean())
    if is_named.any():
        table.refuse(is_named & is_undated, "the week {!r} is not a number. Give a number, or the game's date.", column)
        log.info("%s has %s for a week, so weeks come from the dates.", table.name, quoted(column.filter(is_named)[0]))
        fields["week"] = fields["week"].set(~is_undated, None)


def _fill_state(table: Table, fields: Fields, is_feed: bool) -> None:
    for flag in "cancelled", "is_postponed", "is_forfeit", "is_time_tbd":
        fields[flag] = _filled(fields[flag], False)
    is_unfinished = cells.constant(False, table.height, pl.Boolean())
    if "status" in fields:

        def says(words: str) -> pl.Series:
            return fields["status"].str.contains(words).fill_null(False)

        fields["cancelled"] |= says(_CALLED_OFF)
        fields["is_postponed"] |= says(_POSTPONED)
        fields["is_forfeit"] |= says("forfeit")
        # ESPN's word, which the keyless files can have days before their own flag.
        is_final = says("^status_final") & fields["home_points"].is_not_null() & fields["away_points"].is_not_null()
        fields["completed"] |= is_final
        is_unfinished = says(_UNFINISHED) & ~(says(_FINISHED) & ~says("unfinished|incomplete"))
    # A postponed game that has a score has since been played.
    has_points = ((fields["home_points"] != 0) | (fields["away_points"] != 0)).fill_null(False)
    stopped = is_unfinished | (fields["cancelled"] & ~(fields["is_postponed"] & has_points))
    if fields["completed"].has_nulls():
        home, away = (fields[f"{side}_points"].is_not_null() for side in SIDES)
        if not is_feed:
            unsure = (home != away) & fields["completed"].is_null() & ~stopped
            table.refuse(unsure, "only one team has a score. Give both, or neither for an unplayed game.")
        fields["completed"] = _filled(fields["completed"], home & away & ~stopped)


def _fill_teams(table: Table, fields: Fields, is_feed: bool) -> None:
    has_ids = (fields["home_team_id"] > 0).any() or (fields["away_team_id"] > 0).any()
    for side in SIDES:
        if has_ids and (is_stand_in := fields[f"{side}_team_id"].is_in(_STAND_IN_IDS) & ~fields["completed"]).any():
            undecided = cells.constant(UNDECIDED_TEAM, table.height, pl.String())
            fields[f"{side}_team"] = undecided.zip_with(is_stand_in.fill_null(False), fields[f"{side}_team"])
        if (names := fields[f"{side}_team"]).has_nulls():
            # A published schedule lists bowls before their teams are known.
            is_undecided = fields["game_id"].is_not_null() & ~fields["completed"]
            table.refuse(names.is_null() & ~is_undecided, "a team's name is missing.")
            fields[f"{side}_team"] = _filled(names, UNDECIDED_TEAM)
        if (is_fbs := fields.get(f"{side}_is_fbs")) is not None:
            stated = is_fbs.replace_strict({True: "fbs", False: "other"}, default=None)
            fields[f"{side}_classification"] = _filled(fields[f"{side}_classification"], stated)
    fields["home_team_id"], fields["away_team_id"] = ids.team_ids(
        table,
        given=(fields["home_team_id"], fields["away_team_id"]),
        names=(fields["home_team"], fields["away_team"]),
        must_match=cells.constant(False, table.height, pl.Boolean()) if is_feed else fields["completed"],
    )


def _fill_season(table: Table, layout: Layout, fields: Fields) -> None:
    season, dates = fields["season"], fields["kickoff"]
    fields["season_date"] = dates
    says_year = layout.has("season") and fold(table.headers[layout.positions["season"]]) == "year"
    may_be_calendar = says_year and "season" not in dict(table.named) and not dates.has_nulls()
    fields["is_calendar_year"] = (
        season.eq_missing(dates.dt.year()) if may_be_calendar else cells.constant(False, table.height, pl.Boolean())
    )
    if season.null_count() < table.height:
        table.refuse(season.is_null(), "the season is missing.")
        table.refuse((season < 0) | (season > 9999), "the season {} is not a year.", season)
    elif dates.null_count() == table.height:
        fields["season"] = cells.constant(year_in_name(table.name), table.height, pl.Int32())
    elif dates.has_nulls():
        dated = pl.DataFrame({field: fields[field] for field in ("season_date", "home_team_id", "away_team_id")})
        if seasons_of_dates(table.name, dated).n_unique() > 1:
            table.refuse(dates.is_null(), "with no date, its season is unknown. Add a date or a season column.")
        fields["season_date"] = _filled(dates, dates.min())


def _fill_season_type(table: Table, fields: Fields, is_feed: bool) -> None:
    types = fields["season_type"]
    if not is_feed and (unknown := set(types.drop_nulls().unique()) - KNOWN_SEASON_TYPES):
        table.refuse(
            types.is_in(list(unknown)),
            "the season type {!r} is unknown. Write regular or postseason, or exhibition to leave it out.",
            types,
        )


def _refuse_impossible_games(table: Table, layout: Layout, fields: Fields) -> None:
    home, away, completed = fields["home_points"], fields["away_points"], fields["completed"]
    if layout.pairing == "winner and loser":
        table.refuse(completed & (home < away), "the winner has fewer points than the loser.")
    # Later steps name a faulty game by its id, which helps only if the id is the user's own.
    if not fields["game_id"].has_nulls() and (fields["game_id"] >= 0).all():
        return
    unnamed = (fields["game_id"] < 0).fill_null(True)
    table.refuse(unnamed & completed & (home.is_null() | away.is_null()), "a finished game lacks a score.")
    table.refuse(unnamed & completed & ((home < 0) | (away < 0)), "a score is negative.")
    plays_itself = (fields["home_team_id"] == fields["away_team_id"]) & (fields["home_team"] != UNDECIDED_TEAM)
    table.refuse(unnamed & plays_itself, "{!r} plays itself.", fields["home_team"])


def _swap_sides(fields: Fields, swapped: pl.Series) -> None:
    for home in (field for field in RAW_GAMES if field.startswith("home_")):
        away = home.replace("home_", "away_")
        fields[home], fields[away] = (
            fields[away].zip_with(swapped, fields[home]),
            fields[home].zip_with(swapped, fields[away]),
        )
