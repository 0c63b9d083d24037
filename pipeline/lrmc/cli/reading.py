"""`lrmc top`, `sql` and `site`, which only read the published file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lrmc import wording
from lrmc.api.rankings import early_results, ranking
from lrmc.cli.options import Db, Division, DivisionOption, Format, FormatOption, SeasonOption, WeekOption
from lrmc.cli.output import Headings, Row, opened, say, show
from lrmc.warehouse.lookup import find_conference, rated_week, require_division
from lrmc.warehouse.reading import DEFAULT_DB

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
    week: WeekOption = None,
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
        name = conference and find_conference(connection, rated["season"], conference, division)
        rows = ranking(connection, rated["season"], rated["week"], division)
        title = wording.week_title(rated, early_results(connection, rated, division))
    show_ratings([row for row in rows if not name or row["conference"] == name][:count], form, title)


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


def site(
    out: Annotated[Path, Option(envvar="LRMC_SITE", help="The folder to write.")] = Path("site"),
    season: SeasonOption = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Write a season's static site."""
    from lrmc.site import build_site

    with opened(db) as connection:
        say(f"Wrote the site: open {build_site(connection, out, season)}")
