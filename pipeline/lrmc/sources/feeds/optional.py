"""The optional feeds. Each is declared here once: its route, its keyless files and its saved reply."""

import re
from math import isfinite
from statistics import median
from typing import Any

import polars as pl

from lrmc.sources.feeds.feed import Feed, KeylessFile, Rows

POLL_NAMES = {"AP Top 25": "AP", "Coaches Poll": "Coaches", "Playoff Committee Rankings": "CFP"}
_EVERY_SEASON_TYPE = {"seasonType": "both"}
_COLOUR = "^#?([0-9a-fA-F]{6})$"
_MADE_UP_TOTAL = 55.5
_MATCHUPS = "cfb_matchup_line/cfb_matchup_line"  # FBS against FBS, played or not, with no bowls but the playoff


def _line_rows(game: Any, _: int) -> Rows:
    """A negative spread favours the home team."""
    spreads, totals = (
        [float(line[key]) for line in game["lines"] or [] if line.get(key) is not None]
        for key in ("spread", "overUnder")
    )
    if spreads:
        yield (
            game["id"],
            game["season"],
            0 - _median_offer(spreads),
            len(spreads),
            _median_offer(totals) if totals else None,
        )


def _median_offer(offers: list[float]) -> float:
    """The median, leaving out NaN, which would silently upset the sorting."""
    return median([offer for offer in offers if isfinite(offer)] or offers)


def _betting_file(file: pl.DataFrame) -> pl.DataFrame:
    """The file flags a made-up spread but not a made-up total, so every total of 55.5 is dropped."""
    real = file.filter("game_spread_available").drop_nulls("home_team_spread")
    return real.select(
        "game_id",
        "season",
        market_home_margin=0 - pl.col("home_team_spread"),
        providers=1,
        market_total=pl.when(pl.col("over_under") != _MADE_UP_TOTAL).then("over_under"),
    )


def _matchup_lines(file: pl.DataFrame) -> pl.DataFrame:
    """Each is a mean of providers, such as -34.17, so it is rounded to the half point that a bookmaker would offer."""
    spread, total = ((pl.col(name) * 2).round() / 2 for name in ("spread", "over_under"))
    return file.drop_nulls("spread").select(
        "game_id", "season", market_home_margin=0 - spread, providers=1, market_total=total
    )


def _poll_rows(week: Any, _: int) -> Rows:
    when = week["season"], week["seasonType"], week["week"]
    for poll in week["polls"]:
        if poll["poll"] in POLL_NAMES:
            for team in poll["ranks"]:
                if team.get("rank") is not None:
                    yield *when, POLL_NAMES[poll["poll"]], team["rank"], team.get("teamId"), team.get("school")


def _poll_file(file: pl.DataFrame) -> pl.DataFrame:
    return file.select(
        "season",
        "team_id",
        pl.col("season_type")
        .cast(pl.Int64)
        .replace_strict({1: "regular", 2: "regular", 3: "postseason"}, default=None),
        pl.col("poll").replace_strict({"ap": "AP", "coaches": "Coaches", "cfp": "CFP"}, default=None),
        source_week="week",
        poll_rank="rank",
    ).drop_nulls()


def _box_rows(game: Any, season: int) -> Rows:
    for side in game["teams"]:
        stats = {stat["category"]: stat["stat"] for stat in side["stats"] or []}
        yield season, game["id"], side["teamId"], *_box_figures(stats)


def _box_file(file: pl.DataFrame) -> pl.DataFrame:
    rows = [(side["season"], side["game_id"], side["team_id"], *_box_figures(side)) for side in file.to_dicts()]
    return pl.DataFrame(rows, BOX_SCORES.empty().schema, orient="row")


def _box_figures(stats: dict[str, Any]) -> tuple[int | None, ...]:
    """Statistics are text, and any may be missing. Passes are written 14-22 or 14/22."""

    def figure(category: str) -> int | None:
        match = re.fullmatch(r"(?:\d+[-/])?(-?\d{1,4})", str(stats.get(category)).strip())
        return int(match[1]) if match else None

    rushes, passes = figure("rushingAttempts"), figure("completionAttempts")
    plays = None if rushes is None or passes is None else rushes + passes
    return figure("totalYards"), plays, figure("turnovers"), figure("firstDowns")


def _recruiting_rows(team: Any, _: int) -> Rows:
    if team["points"] is not None:
        yield team["year"], team["team"], 1, None, float(team["points"])


def _recruiting_file(file: pl.DataFrame) -> pl.DataFrame:
    return file.select("season", "team", "team_id", classes=4, points="talent_composite").drop_nulls(["team", "points"])


def _coach_rows(coach: Any, season: int) -> Rows:
    for job in coach["seasons"]:
        if job["year"] == season:
            yield season, job["teamId"], f"{coach['firstName']} {coach['lastName']}", job.get("games") or 0


def _matchup_coaches(file: pl.DataFrame) -> pl.DataFrame:
    """One a team for the whole season, with no count of games. An interim coach does not displace an incumbent."""
    sides = (
        file.select("season", team_id=f"{side}_team_id", coach=f"{side}_head_coach", games=0)
        for side in ("home", "away")
    )
    return pl.concat(sides).drop_nulls("coach")


def _team_rows(team: Any, season: int) -> Rows:
    colours = (re.match(_COLOUR, team.get(key) or "") for key in ("color", "alternateColor"))
    names = team["id"], team["school"], team.get("mascot"), team.get("abbreviation"), team.get("alternateNames")
    yield season, *names, team.get("conference"), team.get("division"), *(match and f"#{match[1]}" for match in colours)


def _team_file(file: pl.DataFrame) -> pl.DataFrame:
    return file.select(
        *("season", "team_id", "mascot", "abbreviation", "conference"),
        team="school",
        other_names=pl.concat_list(pl.col("^alt_name[123]$").cast(pl.String)).list.drop_nulls(),
        conference_division="division",
        color="#" + pl.col("color").cast(pl.String).str.extract(_COLOUR),
        second_color="#" + pl.col("alt_color").cast(pl.String).str.extract(_COLOUR),
    )


LINES = Feed(
    table="lines",
    noun="lines",
    route="/lines",
    saved_as="lines",
    rows_of=_line_rows,
    keyless=(
        KeylessFile("espn_cfb_betting/betting", 2012, _betting_file),  # earlier files hold only made-up lines
        KeylessFile(_MATCHUPS, 2015, _matchup_lines),  # second, because it may be from before the line closed
    ),
    first_season=2013,
    query=_EVERY_SEASON_TYPE,
)
POLLS = Feed(
    table="raw_polls",
    noun="polls",
    route="/rankings",
    saved_as="rankings",
    rows_of=_poll_rows,
    keyless=(KeylessFile("cfb_poll_analytics/cfb_poll_analytics", 2004, _poll_file),),
    query=_EVERY_SEASON_TYPE,
    needs=("poll_rank",),
    whole=("season_type", "source_week", "poll"),
)
BOX_SCORES = Feed(
    table="box_scores",
    noun="box scores",
    route="/games/teams",
    saved_as="box_scores",
    rows_of=_box_rows,
    keyless=(KeylessFile("espn_cfb_team_box/team_box", 2004, _box_file),),
    first_season=2004,
    is_by_week=True,
    whole=("game_id",),
)
RECRUITING = Feed(
    table="recruiting",
    noun="recruiting classes",
    route="/recruiting/teams",
    saved_as="recruiting",
    rows_of=_recruiting_rows,
    keyless=(KeylessFile("cfb_team_talent/cfb_team_talent", 2005, _recruiting_file),),
    first_season=2000,
)
COACHES = Feed(
    table="coaches",
    noun="coaches",
    route="/coaches",
    saved_as="coaches",
    rows_of=_coach_rows,
    keyless=(KeylessFile(_MATCHUPS, 2015, _matchup_coaches),),
    whole=("team_id",),
)
TEAMS = Feed(
    table="teams",
    noun="teams",
    route="/teams",
    saved_as="teams",
    rows_of=_team_rows,
    keyless=(KeylessFile("cfb_team_info/cfb_team_info", 2001, _team_file, may_be_last_seasons=True),),
)
FEEDS = [LINES, POLLS, BOX_SCORES, RECRUITING, COACHES, TEAMS]
