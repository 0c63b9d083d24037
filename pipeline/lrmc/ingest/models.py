"""A user's model: finding its teams among the games, and storing it."""

import logging
from dataclasses import replace

import polars as pl

from lrmc.errors import LrmcError
from lrmc.ingest.plan import Request
from lrmc.model.rating.model import DEFAULT_MODEL, Adjustment, Model, Preseason
from lrmc.sources.files.models import read_model
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.lookup import find_team, teams_named
from lrmc.warehouse.naming import knowing_teams
from lrmc.warehouse.working import Warehouse
from lrmc.wording import spans

log = logging.getLogger(__name__)


def store_model(warehouse: Warehouse, request: Request) -> set[int]:
    """The request's file, or else the last one given. Only the seasons whose share of it changes are rated again."""
    model = read_model(request.model) if request.model else Model.from_json(read_info(warehouse.connection).model)
    loaded, rated = warehouse.seasons_where("NOT is_absent"), warehouse.seasons_where("is_rated")
    if model.preseason or model.adjustments:
        model = with_team_ids(model, warehouse.read("all_games", loaded), warehouse.read("teams", loaded))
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
    """By the names that every command knows. `games` are rows of `all_games`, and `teams` of that feed."""
    named: list[Preseason | Adjustment] = [*model.preseason, *model.adjustments]
    seasons = set(games["season"])
    if later := sorted({each.season for each in named if each.season > max(seasons)}):
        log.warning("%s: what it says of %s does nothing to the seasons before.", model.file, spans(later))
    with knowing_teams(games, teams) as connection:
        played = set(connection.sql("SELECT season, team_id FROM priors").fetchall())
        candidates = teams_named(connection, {each.team for each in named if each.season in seasons})
        try:
            ids = {
                name: min(its) if len(its) == 1 else find_team(connection, name)[0] for name, its in candidates.items()
            }
        except LrmcError as error:
            raise LrmcError(f"{model.file}: {error}") from None

    def found[Entry: (Preseason, Adjustment)](entry: Entry) -> Entry:
        if entry.season in seasons and (entry.season, ids[entry.team]) not in played:
            raise LrmcError(f"{model.file}: {entry.team} has no game in {entry.season}.")
        return replace(entry, team_id=ids[entry.team] if entry.season in seasons else None)

    preseason, seen = tuple(map(found, model.preseason)), set()
    for each in preseason:
        if each.team_id is not None and (each.season, each.team_id) in seen:
            raise LrmcError(f"{model.file}: {each.team} has two preseason ratings for {each.season}. Keep one.")
        seen.add((each.season, each.team_id))
    return replace(model, preseason=preseason, adjustments=tuple(map(found, model.adjustments)))
