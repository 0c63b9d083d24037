"""Each page of the site: its name, its template and its rows."""

import io
import json
from collections.abc import Iterator

import duckdb
from jinja2 import Environment, PackageLoader, StrictUndefined

from lrmc import wording
from lrmc.api.backtests import backtest_warehouse
from lrmc.api.picks import pick_record, with_confidence
from lrmc.declarations import read_sql
from lrmc.model.backtest.accuracy import accuracy, calibration
from lrmc.model.backtest.forecasts import MODEL, RATING
from lrmc.model.lrmc.methods import DEFAULT_METHOD
from lrmc.site import charts
from lrmc.site.season import SiteSeason, grouped
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import Rows, query

_BACKTEST_SEASONS = 4


def render_pages(connection: duckdb.DuckDBPyConnection, year: int | None) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    site = SiteSeason(connection, year)
    templates = Environment(
        loader=PackageLoader("lrmc.site"),
        autoescape=True,
        undefined=StrictUndefined,
    )
    templates.globals.update(say=wording, charts=charts, site=site, info=read_info(connection), record_of=pick_record)

    def render(template: str, **context: object) -> str:
        return templates.get_template(f"{template}.html").render(context)

    for week in site.weeks:
        page = render("rankings", week=week, teams=site.by_week[week["week"]], **site.news(week["week"]))
        yield f"week-{week['week']}.html", page
    yield "index.html", page

    for number, games in sorted(site.picks_by_week.items()):
        if games:
            yield f"picks-{number}.html", render("picks", games=with_confidence(games), number=number)
    yield "predictions.html", render("picks", games=with_confidence(site.coming), number=None)

    parts = grouped(
        site.rows("FROM rating_parts($season, $week, with_fcs := true)", week=site.latest["week"]), "team_id"
    )
    inputs = site.rows(
        "FROM input_parts($season, $week) ORDER BY part <> 'past_seasons', part", week=site.latest["week"]
    )
    inputs_of = grouped(inputs + site.rows(read_sql("situations_to_come")), "team_id")
    schedules = grouped(site.rows("FROM all_team_games WHERE season = $season ORDER BY week, kickoff"), "team_id")
    history = grouped(site.rows("FROM ratings WHERE season <= $season ORDER BY season"), "team_id")
    for team, weeks in site.by_team.items():
        yield (
            f"team-{team}.html",
            render(
                "team",
                weeks=weeks,
                parts=parts[team],
                inputs=inputs_of[team],
                games=schedules[team],
                history=history[team],
            ),
        )

    for name, page_name in site.conference_pages.items():
        yield page_name, render("conference", name=name, teams=[row for row in site.teams if row["conference"] == name])
    for name in "conferences", "odds", "units", *["fcs"] * bool(site.fcs):
        yield f"{name}.html", render(name)
    yield "model.html", render("model", **_model(connection, site.year))
    yield "names.js", f"const NAMES = {json.dumps(site.search_names())};\n"
    for table in "ratings", "weekly_ratings":
        yield f"{table}.csv", _csv(site.rows(f"FROM {table} WHERE season = $season"))


def _model(connection: duckdb.DuckDBPyConnection, year: int) -> dict[str, object]:
    fits = query(connection, "FROM logit_params WHERE season <= $year ORDER BY season", year=year)
    dots = query(
        connection,
        "SELECT margin, round(ln(r / (1 - r)), 1) AS logit, sum(weight) AS weight FROM training_games "
        "WHERE season BETWEEN $first AND $last GROUP BY ALL ORDER BY ALL",
        first=fits[-1]["first_season_fitted"],
        last=fits[-1]["last_season_fitted"],
    )
    played = {
        row["season"] for row in query(connection, "SELECT DISTINCT season FROM fbs_games WHERE week <= season_week")
    }
    years = [fit["season"] for fit in fits if {fit["season"], fit["season"] - 1} <= played][-_BACKTEST_SEASONS:]
    model: dict[str, object] = {"fits": fits, "dots": dots, "tested": wording.spans(years)}
    if years:
        tested = backtest_warehouse(connection, years, methods=[DEFAULT_METHOD])
        model["scores"] = accuracy(tested.forecasts).sort("mae").to_dicts()
        model["tenths"] = (
            calibration(tested.forecasts).filter(system=MODEL if read_info(connection).model else RATING).to_dicts()
        )
    return model


def _csv(rows: Rows) -> str:
    # Without the byte-order mark, Excel misreads San José State.
    text = io.StringIO()
    text.write("\ufeff")
    wording.write_csv(text, list(rows[0]), [list(row.values()) for row in rows])
    return text.getvalue()
