"""A user's model: finding its teams among the games, and storing it."""

import logging
from dataclasses import replace
from typing import TypeVar

import duckdb
import polars as pl

from lrmc.errors import LrmcError
from lrmc.ingest.plan import GAMES, Request
from lrmc.model.games.cleaning import SIDES
from lrmc.model.rating.model import DEFAULT_MODEL, Adjustment, Model, Preseason
from lrmc.sources.files.models import read_model
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.lookup import find_team
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import create_schema
from lrmc.warehouse.working import Warehouse
from lrmc.wording import spans

log = logging.getLogger(__name__)

Entry = TypeVar("Entry", Preseason, Adjustment)


def store_model(warehouse: Warehouse, request: Request) -> set[int]:
    """The request's file, or else the last one given. Only the seasons whose share of it changes are rated again."""
    model = read_model(request.model) if request.model else Model.from_json(read_info(warehouse.connection).model)
    loaded, rated = warehouse.seasons_where("NOT is_absent"), warehouse.seasons_where("is_rated")
    if model.preseason or model.adjustments:
        model = with_team_ids(model, warehouse.read(GAMES, loaded), warehouse.read("teams", loaded))
    warehouse.connection.execute(
        "UPDATE warehouse_info SET model = ?", [None if model == DEFAULT_MODEL else model.to_json()]
    )

    shares = {season: share.to_json() for season in rated if (share := model.of_season(season)) != DEFAULT_MODEL}
    stored = dict(warehouse.connection.execute("SELECT season, model FROM models").fetchall())
    changed = {season for season in rated if shares.get(season) != stored.get(season)}
    seasons = sorted(changed | set(request.seasons) | warehouse.edited_seasons("models"))
    rows = [(season, shares[season]) for season in seasons if season in shares]
    warehouse.store("models", pl.DataFrame(rows, ["season", "model"], orient="row"), seasons)
    return set(seasons)


def with_team_ids(model: Model, games: pl.DataFrame, teams: pl.DataFrame | None) -> Model:
    """By the names that every command knows. `games` are raw or clean, and `teams` are that feed's rows."""
    named: list[Preseason | Adjustment] = [*model.preseason, *model.adjustments]
    if not named:
        return model
    is_fbs = "{}_is_fbs" if "home_is_fbs" in games.columns else "{}_classification"
    listed = pl.concat(
        games.select(
            "season",
            team_id=f"{side}_team_id",
            team=f"{side}_team",
            is_fbs=pl.col(is_fbs.format(side)).cast(pl.String).is_in(["fbs", "true"]),
        )
        for side in SIDES
    ).unique()
    seasons, played = set(listed["season"]), set(listed.select("season", "team_id").rows())
    if unheld := sorted({each.season for each in named if each.season > max(seasons)}):
        log.warning("%s: what it says of %s does nothing to the seasons before.", model.file, spans(unheld))
    try:
        ids = _team_ids(sorted({each.team for each in named if each.season in seasons}), listed, teams)
    except LrmcError as error:
        raise LrmcError(f"{model.file}: {error}") from None

    def found(entry: Entry) -> Entry:
        if entry.season in seasons and (entry.season, ids[entry.team]) not in played:
            raise LrmcError(f"{model.file}: {entry.team} has no game in {entry.season}.")
        return replace(entry, team_id=ids[entry.team] if entry.season in seasons else None)

    preseason, seen = tuple(map(found, model.preseason)), set()
    for each in preseason:
        if each.team_id is not None and (each.season, each.team_id) in seen:
            raise LrmcError(f"{model.file}: {each.team} has two preseason ratings for {each.season}. Keep one.")
        seen.add((each.season, each.team_id))
    return replace(model, preseason=preseason, adjustments=tuple(map(found, model.adjustments)))


def _team_ids(names: list[str], listed: pl.DataFrame, teams: pl.DataFrame | None) -> dict[str, int]:
    """The look-up is in SQL, and reads tables that may not be filled yet, so it gets a database of its own."""
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        create_schema(connection)
        for table, rows in ("priors", listed), ("teams", teams):
            if rows is not None and rows.height:
                connection.register("given", rows)
                connection.execute(f"INSERT INTO {table} BY NAME FROM given")
        found = connection.execute(
            "SELECT name, team_id_or_null(name) FROM unnest(?::VARCHAR[]) AS typed (name)", [names]
        )
        return {
            name: find_team(connection, name)[0] if team_id is None else team_id for name, team_id in found.fetchall()
        }
