"""Refusing games of other teams than the stored ones."""

from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from lrmc.errors import LrmcError
from lrmc.model.games.cleaning import IS_PLACEHOLDER, SIDES
from lrmc.model.games.names import name_key
from lrmc.sources import Source
from lrmc.sources.simulated import SimulatedLeague
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.working import Warehouse


def refuse_mixing_simulated(warehouse: Warehouse, source: Source) -> None:
    is_simulated = read_info(warehouse.connection).is_simulated
    if warehouse.seasons_where("true") and is_simulated != isinstance(source, SimulatedLeague):
        held, given = ("simulated", "real") if is_simulated else ("real", "simulated")
        raise LrmcError(f"{warehouse.db} holds {held} games, so it refuses {given} ones. Give another --db.")


def refuse_other_ids(stored: pl.DataFrame, fetched: Mapping[int, pl.DataFrame]) -> None:
    """Each fetched season must agree with the stored games, and with the seasons fetched before it."""
    names_of: defaultdict[int, set[str]] = defaultdict(set)
    ids_of: defaultdict[str, set[int]] = defaultdict(set)
    for season, games in [(None, stored), *sorted(fetched.items())]:
        sides = pl.concat(
            games.filter(~IS_PLACEHOLDER).select(id=f"{side}_team_id", name=f"{side}_team") for side in SIDES
        )
        teams = sides.unique().sort("id", "name").rows()
        if season is not None and teams and names_of and (clash := _clash(teams, names_of, ids_of)):
            raise LrmcError(
                f"The games of {season} {clash}; nothing was changed. "
                "Give another --db, or give the teams the ids that the other seasons use."
            )
        for team_id, name in teams:
            names_of[team_id].add(name)
            ids_of[name_key(name)].add(team_id)


def _clash(teams: list[tuple[int, str]], names_of: dict[int, set[str]], ids_of: dict[str, set[int]]) -> str | None:
    """A school may change its name, and two may share one, so a single difference proves nothing."""
    if (teams[-1][0] < 0) != (max(names_of) < 0):
        has = "have no team ids and the others do" if teams[-1][0] < 0 else "have team ids and the others have none"
        return f"{has}, so one team would become two"

    known_ids = [(team_id, name) for team_id, name in teams if team_id in names_of]
    known_names = [(team_id, name) for team_id, name in teams if name_key(name) in ids_of]
    renamed = [team for team in known_ids if not any(_resembles(team[1], other) for other in names_of[team[0]])]
    renumbered = [(team_id, name) for team_id, name in known_names if team_id not in ids_of[name_key(name)]]
    swapped = sorted(set(renamed) & set(renumbered))
    if len(swapped) > 1 or len(renamed) > max(1, len(known_ids) / 2):
        team_id, name = (swapped or renamed)[0]
        return f"use ids that mean other teams: {team_id} is {name} there, and {min(names_of[team_id])} in the others"
    if len(renumbered) > max(1, len(known_names) / 2):
        team_id, name = renumbered[0]
        other = min(ids_of[name_key(name)])
        return f"use other ids for the same teams: {name} is {team_id} there, and {other} in the others"
    return None


def _resembles(name: str, other: str) -> bool:
    """As Oregon does Oregon Ducks."""
    return name == other or name_key(name).startswith(name_key(other)) or name_key(other).startswith(name_key(name))
