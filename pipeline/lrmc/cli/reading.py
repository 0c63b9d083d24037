"""The commands that only read the published file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lrmc import wording
from lrmc.cli.options import Db, Division, DivisionOption, Format, FormatOption, SeasonOption, Week
from lrmc.cli.output import Headings, Row, opened, say, show
from lrmc.errors import LrmcError
from lrmc.warehouse.failures import last_failure
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.health import Health, health
from lrmc.warehouse.lookup import RATINGS_TABLE, find_conference, rated_week, require_division
from lrmc.warehouse.reading import DEFAULT_DB, query
from lrmc.wording import spans

_RATINGS: Headings = {
    "Rank": "rank",
    "Move": lambda row: wording.movement(row["rank_change"]),
    "Team": "team",
    "Conference": "conference",
    "W-L": wording.record,
    "Rating": lambda row: wording.signed(row["rating"]),
    "Off": lambda row: wording.signed(row["offense"]),
    "Def": lambda row: wording.signed(row["defense"]),
    "SD": lambda row: wording.fixed(row["rating_sd"]),
    "LRMC": lambda row: wording.fixed(row["lrmc_rating"], 3),
    "LRMC rank": "lrmc_rank",
}


def show_ratings(rows: Sequence[Row], form: Format, title: str) -> None:
    needs = {"Conference": "conference", "LRMC": "lrmc_rating", "LRMC rank": "lrmc_rank"}
    blank = {heading for heading, column in needs.items() if not any(row[column] for row in rows)}
    show(rows, form, {heading: how for heading, how in _RATINGS.items() if heading not in blank}, title)


def top(
    season: SeasonOption = None,
    week: Week = None,
    count: Annotated[int, Option("-n", min=1, help="How many teams.")] = 25,
    conference: Annotated[str | None, Option(help="Only this conference's teams.")] = None,
    division: DivisionOption = Division.FBS,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show the best teams."""
    with opened(db, form) as connection:
        rated = rated_week(connection, season, week)
        require_division(connection, rated["season"], division)
        rows = query(
            connection,
            f"FROM {RATINGS_TABLE[division]} WHERE season = $season AND week = $week "
            "AND ($conference IS NULL OR conference = $conference) ORDER BY rank, team",
            season=rated["season"],
            week=rated["week"],
            conference=conference and find_conference(connection, rated["season"], conference, division),
        )
    show_ratings(rows[:count], form, wording.week_title(rated))


def sql(
    statement: Annotated[str, Argument(help='Such as "FROM ratings LIMIT 5".')],
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Run a read-only query."""
    with opened(db, form) as connection:
        relation = connection.sql(statement)
        if relation is None:
            return
        # Selecting again numbers any repeated column names.
        relation = relation.select("*")
        names, values = relation.columns, relation.fetchall()
    rows = [dict(zip(names, row, strict=True)) for row in values]
    if form.is_for_people:
        rows = [{name: round(v, 6) if isinstance(v, float) else v for name, v in row.items()} for row in rows]
    show(rows, form, {name: name for name in names}, columns=names)


def status(
    check: Annotated[bool, Option("--check", help="Fail if the last run did, or the ratings are stale.")] = False,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show how far the games run, their source, the last publish and the last failure."""
    failure = last_failure(db)
    if failure and not db.exists():
        raise LrmcError(f"Nothing is published at {db}. A run failed at {failure.moment:%F %T} UTC: {failure.cause}")
    with opened(db, form) as connection:
        info, latest = read_info(connection), rated_week(connection, None, None)
        seasons = query(connection, "FROM seasons WHERE is_rated ORDER BY season")
        used = _inputs_used(query(connection, "FROM season_inputs ORDER BY season"))
        corrections = query(connection, "FROM corrections ORDER BY game_id")
        state = health(connection, db)
    unmatched = ", ".join(str(row["game_id"]) for row in corrections if row["season"] is None)
    facts = {
        "warehouse": str(db.resolve()),
        "is_simulated": info.is_simulated,
        "seasons": spans([row["season"] for row in seasons]),
        "season": latest["season"],
        "week": latest["week"],
        "games_through": latest["games_through"],
        "overdue_results": state.overdue_results,
        "source": info.source,
        "model_version": info.model_version,
        "inputs": used,
        "corrections": len(corrections),
        "unmatched_corrections": unmatched or None,
        "last_publish": info.published_at,
        "last_failure": failure and failure.moment,
        "last_failure_cause": failure and failure.cause,
    }
    if not form.is_for_people:
        show([facts], form, {})
        return _alarm(state, check)
    said = {
        "Warehouse": facts["warehouse"],
        "Rated seasons": facts["seasons"],
        "Latest": wording.week_title(latest),
        "Overdue results": state.overdue_results,
        "Source": facts["source"],
        "Model": info.model_version,
        "Inputs beyond scores": used or "none",
        "Corrections": f"{len(corrections)}{unmatched and f'; these match no game: {unmatched}'}",
        "Last publish": f"{info.published_at:%F %T} UTC",
        "Last failure": "none",
    }
    if failure:
        since = "AFTER" if state.has_failed else "before"
        said["Last failure"] = f"{failure.moment:%F %T} UTC, {since} the last publish: {failure.cause}"
    show(
        [{"item": item, "state": state} for item, state in said.items()],
        form,
        {"Item": "item", "State": "state"},
    )
    _alarm(state, check)


def _alarm(state: Health, is_fatal: bool) -> None:
    if state.alarms and is_fatal:
        raise LrmcError(" ".join(state.alarms))
    for alarm in state.alarms:
        say(alarm)


def _inputs_used(seasons: Sequence[Row]) -> str:
    """As 'box scores 2004-2024; recruiting 2005-2024'."""
    names = {
        "fcs_games": "FCS games",
        "box_scores": "box scores",
        "recruiting_teams": "recruiting",
        "new_coaches": "coaches",
    }
    used = {name: [row["season"] for row in seasons if row[column]] for column, name in names.items()}
    return "; ".join(f"{name} {spans(years)}" for name, years in used.items() if years)


def site(
    out: Annotated[Path, Option(envvar="LRMC_SITE", help="The folder to write.")] = Path("site"),
    season: SeasonOption = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a season's static site."""
    from lrmc.site import build_site

    with opened(db) as connection:
        say(f"Wrote the site: open {build_site(connection, out, season)}")
