"""The file that static/picker-counts.js counts from: the simulated seasons, packed small."""

import base64
import json
import zlib
from typing import Any

import numpy as np

from lrmc import wording
from lrmc.model.constants import FEWEST_SIMULATIONS
from lrmc.model.games.season import Season
from lrmc.model.odds.conferences import Race
from lrmc.model.odds.outcomes import games_before_selection, simulate_outcomes, title_races
from lrmc.model.odds.simulation import Simulation
from lrmc.site.season import SiteSeason

MAX_BYTES = 970_000  # with the scripts, under a megabyte
# No more seasons are played than could fit, at this much for each result and each title game, in base 64.
_LEAST_BITS_A_GAME, _LEAST_BITS_A_RACE, _BITS_A_LETTER = 0.75, 8, 6
_PRIZES = "playoff", "bye", "conference_title", "national_title"


def seasons_file(site: SiteSeason, simulation: Simulation) -> str:
    """A script, since a page on disk may not fetch data. It holds as many of the seasons as fit."""
    season, is_selected = simulation.season, simulation.moment.is_selected
    games, races = games_before_selection(simulation), title_races(simulation)
    least_bits = _LEAST_BITS_A_GAME * len(games) + _LEAST_BITS_A_RACE * len(races) + 1
    outcomes = simulate_outcomes(simulation, site.odds[0]["simulations"], _BITS_A_LETTER * MAX_BYTES / least_bits)
    # Before selection day no playoff game can be picked, so only the final is needed.
    playoff = slice(None) if is_selected else slice(-1, None)
    of_teams = {
        # Only a place and a bye are counted, and sorted teams take less room than seeded ones.
        "seeds": np.vstack([np.sort(part, axis=0) for part in np.split(outcomes.seeds, [simulation.format.byes])]),
        "conferenceWinners": outcomes.conference_winners,
        "titleGameLosers": outcomes.title_game_losers,
        "playoffWinners": outcomes.playoff_winners[playoff],
        "playoffLosers": outcomes.playoff_losers[playoff],
    }
    team_ids = season.team_ids[season.is_ranked].tolist()
    among_fbs = (np.cumsum(season.is_ranked) - 1).astype("<u1" if len(team_ids) <= 256 else "<u2")
    # Games with like chances pack smaller side by side.
    by_chance = np.argsort(outcomes.home_wins.mean(axis=1))
    about = {
        "year": site.year,
        "fewestSeasons": FEWEST_SIMULATIONS,
        "byes": simulation.format.byes,
        "bytesPerTeam": among_fbs.itemsize,
        "rowCounts": {name: len(rows) for name, rows in of_teams.items()},
        "resultRows": np.argsort(by_chance).tolist(),
        "teams": [_team(site, team_id) for team_id in team_ids],
        "games": _games(site, season.games["game_id"].gather(games).to_list()),
        "titleGames": [_title_game(site, season, race) for race in races],
        "playoffGames": [_playoff_game(game) for game in site.outlook["playoff_bracket"] if is_selected],
    }

    teams, count = among_fbs[np.vstack(list(of_teams.values()))], outcomes.seeds.shape[1]
    while True:
        results = np.packbits(outcomes.home_wins[by_chance, :count], axis=1, bitorder="little")
        parts = (
            zlib.compress(json.dumps(about | {"count": count}).encode()),
            _packed(teams[:, :count]),
            _packed(results),
        )
        packed = [base64.b64encode(part).decode() for part in parts]
        text = f"const PACKED_SEASONS = {json.dumps(packed)};\n"
        if len(text) <= MAX_BYTES or not count:
            return text
        count = int(0.97 * count * MAX_BYTES / len(text))


def _packed(rows: np.ndarray) -> bytes:
    """Chance leaves no repeats to look for. Less memory means shorter blocks, each coded to suit its own rows."""
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY, memLevel=6)
    return packer.compress(rows.tobytes()) + packer.flush()


def _team(site: SiteSeason, team_id: int) -> dict[str, Any]:
    odds = site.odds_of[team_id]
    return {
        "id": team_id,
        "name": odds["team"],
        "conference": odds["conference"],
        "rank": site.sheets[team_id].standing["rank"],
        "odds": {prize: odds[prize] for prize in _PRIZES},
        "shown": {prize: wording.odds(odds, prize) for prize in _PRIZES},
        "otherGames": [game["game_id"] for game in site.paths[team_id].other_games],
    }


def _games(site: SiteSeason, game_ids: list[int]) -> list[dict[str, Any]]:
    forecasts = {game["game_id"]: game for game in site.picks}
    biggest = {game["game_id"] for game in site.games_that_matter}
    return [
        {
            "id": game["game_id"],
            "stage": f"w{game['week']}",
            "heading": site.game_weeks[game["week"]],
            "isBig": game["game_id"] in biggest,
            "isNeutral": game["neutral_site"],
            "sides": [{"id": game[f"{side}_team_id"], "name": game[f"{side}_team"]} for side in ("away", "home")],
            "forecast": _forecast(game),
        }
        for game in (forecasts[game_id] for game_id in game_ids)
    ]


def _title_game(site: SiteSeason, season: Season, race: Race) -> dict[str, Any]:
    odds = [site.odds_of[team_id] for team_id in season.team_ids[race.members].tolist()]
    game_ids = set(season.games["game_id"].filter(race.is_title_game))
    listed = [game for game in site.to_come if game["game_id"] in game_ids]
    return {
        "stage": "title",
        "heading": f"{odds[0]['conference']} title game",
        "conference": odds[0]["conference"],
        "isOpen": not all(row["is_conference_settled"] for row in odds),
        "forecast": _forecast(listed[0]) if listed else {},
    }


def _playoff_game(game: dict[str, Any]) -> dict[str, Any]:
    return {
        "stage": "playoff",
        "heading": wording.round_name(game["round"]),
        "slot": f"{game['round_number']}.{game['slot']}",
        "nextSlot": game["next_slot"] and f"{game['round_number'] + 1}.{game['next_slot']}",
        "isOpen": game["winner_id"] is None,
        "forecast": _forecast(game),
    }


def _forecast(game: dict[str, Any]) -> dict[int, str]:
    """Each side's chance, as the other pages give it."""
    if (chance := game["home_win_probability"]) is None:
        return {}
    chances = {game["home_team_id"]: chance, game["away_team_id"]: 1 - chance}
    return {team_id: wording.percent(each, is_settled=False) for team_id, each in chances.items()}
