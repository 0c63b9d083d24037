"""Each page of the site: its name, its template and its rows."""

import io
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import duckdb
from jinja2 import Environment, PackageLoader, StrictUndefined

from lrmc import wording
from lrmc.api.backtests import backtest_warehouse
from lrmc.api.odds import simulation_of
from lrmc.api.outlook import published_by_week
from lrmc.api.picks import pick_record, with_confidence
from lrmc.model.backtest.accuracy import accuracy, calibration
from lrmc.model.backtest.forecasts import MODEL, RATING
from lrmc.model.lrmc.methods import DEFAULT_METHOD
from lrmc.site import charts
from lrmc.site.conferences import conference_page, conferences_page
from lrmc.site.news import rankings_page
from lrmc.site.picker import seasons_file
from lrmc.site.search import search_names
from lrmc.site.season import SiteSeason
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import Rows, grouped, query

_BACKTEST_SEASONS = 4
_LAST_SEASON_TUNED_ON = 2020


class _Templates(Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Jinja looks for `row.team` as an attribute first, and that failure is most of the cost of a cell."""
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)


def render_files(connection: duckdb.DuckDBPyConnection, year: int | None) -> dict[str, str]:
    """Each file's text by its name."""
    site = SiteSeason(connection, year)
    if not site.has_picker:
        return dict(_pages(site))
    # NumPy plays the seasons while Python writes the pages.
    with ThreadPoolExecutor() as threads:
        seasons = threads.submit(seasons_file, site, simulation_of(connection, site.year, site.latest["week"]))
        return dict(_pages(site)) | {"seasons.js": seasons.result()}


def _pages(site: SiteSeason) -> Iterator[tuple[str, str]]:
    templates = _Templates(loader=PackageLoader("lrmc.site"), autoescape=True, undefined=StrictUndefined)
    info = read_info(site.connection)
    templates.globals.update(say=wording, charts=charts, site=site, info=info, record_of=pick_record)

    def render(template: str, **context: object) -> str:
        return templates.get_template(f"{template}.html").render(context)

    for week in site.weeks:
        page = render("rankings", **rankings_page(site, week))
        yield f"week-{week['week']}.html", page
    yield "index.html", page

    for number, games in sorted(site.picks_by_week.items()):
        if games:
            yield f"picks-{number}.html", render("picks", games=with_confidence(games), number=number)
    yield "predictions.html", render("picks", games=with_confidence(site.coming), number=site.coming_week())

    history = grouped(site.rows("FROM ratings WHERE season <= $season ORDER BY season"), "team_id")
    published = grouped(published_by_week(site.connection, site.year), "team_id")
    for team, sheet in site.sheets.items():
        page = render("team", sheet=sheet, path=site.paths.get(team), history=history[team], published=published[team])
        yield f"team-{team}.html", page

    for name, page_name in site.conference_pages.items():
        yield page_name, render("conference", **conference_page(site, name))
    yield "conferences.html", render("conferences", **conferences_page(site))
    for name in "odds", "units":
        yield f"{name}.html", render(name)
    yield "model.html", render("model", **_model(site.connection, site.year))
    yield "names.js", f"const NAMES = {json.dumps(search_names(site))};\n"
    for table in "ratings", "weekly_ratings":
        yield f"{table}.csv", _csv(site.rows(f"FROM {table} WHERE season = $season"))
    if site.fcs:
        yield "fcs.html", render("fcs")
        yield "fcs_ratings.csv", _csv(site.fcs)
        yield "fcs_weekly_ratings.csv", _csv(site.rows("FROM fcs_ratings WHERE season = $season"))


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
        model["is_flattered"] = years[0] <= _LAST_SEASON_TUNED_ON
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
