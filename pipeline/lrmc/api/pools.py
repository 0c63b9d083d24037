"""A pool's pick sheet: finding the game of each row of its file, and putting its line in place of the market's."""

import logging
import re
import unicodedata
from pathlib import Path
from typing import Any

import duckdb

from lrmc.errors import LrmcError, summarise
from lrmc.model.spread import cover
from lrmc.sources.files.pools import PoolLine, read_pool_lines
from lrmc.sources.files.quoting import quoted
from lrmc.warehouse.lookup import teams_named
from lrmc.warehouse.reading import Rows

log = logging.getLogger(__name__)

_SIDES = ("home", "away")
_FEWEST_LETTERS = 4  # fewer are initials, which fit other schools by chance: UM is not UMass
_MOST_NAMED = 100  # more than any week's games
_POLL_RANK = re.compile(r"^(#|no\.? ?|\()?\d\d?[) ]")
_MARKS = re.compile("['\N{RIGHT SINGLE QUOTATION MARK}&\u0300-\u036f]")

Game = dict[str, Any]
TeamIds = dict[str, set[int]]  # the teams that each name could mean


def with_pool_lines(connection: duckdb.DuckDBPyConnection, games: Rows, slate: Rows, path: Path) -> Rows:
    """The games that the file has, with its lines. A row that is not one game of `slate` is named and left out."""
    lines = read_pool_lines(path)
    if not lines:
        raise LrmcError(f"{path} lists no games.")
    known = teams_named(connection, {name for line in lines for name in line.teams})
    spellings = _spellings(connection, slate)
    team_ids = {name: ids or _teams_shortened_to(name, spellings) for name, ids in known.items()}

    margins: dict[int, float | None] = {}
    short_names: dict[str, str] = {}
    left_out = []
    for line in lines:
        fits = _fits(line, slate, team_ids)
        if len(fits) != 1:
            left_out.append(f"{line.where}: {_why_not(line, fits, team_ids)}.")
            continue
        game, sides = fits[0]
        short_names |= {
            name: game[f"{side}_team"] for name, side in zip(line.teams, sides, strict=False) if not known[name]
        }
        margin = -line.margin if line.margin and sides[0] == "away" else line.margin
        if margins.get(game["game_id"]) is None:
            margins[game["game_id"]] = margin
        elif margin not in (None, margins[game["game_id"]]):  # a row for each side may say the same
            raise LrmcError(f"{line.where}: {line.name} has another line already. Keep one row.")

    if not margins:
        raise LrmcError(f"No row of {path} is one of these games. Check --season and --week.\n{summarise(left_out)}")
    if short_names:
        log.warning("Read %s.", ", ".join(f"{quoted(name)} as {team}" for name, team in short_names.items()))
    if left_out:
        log.warning("Left off the sheet:\n%s", summarise(left_out, _MOST_NAMED))
    return [_with_line(game, margins[game["game_id"]]) for game in games if game["game_id"] in margins]


def _spellings(connection: duckdb.DuckDBPyConnection, slate: Rows) -> list[tuple[int, list[str]]]:
    """The words of each name that a team of the slate goes by."""
    others = dict(connection.sql("SELECT team, other_names FROM usual_names").fetchall())
    teams = {game[f"{side}_team_id"]: game[f"{side}_team"] for game in slate for side in _SIDES}
    return [(team_id, _words(name)) for team_id, team in teams.items() for name in (team, *others.get(team, ()))]


def _words(name: str) -> list[str]:
    """Without a poll rank, accents or the marks inside a word."""
    unranked = _POLL_RANK.sub("", unicodedata.normalize("NFKD", name).casefold())
    return re.findall(r"\w+", _MARKS.sub("", unranked))


def _teams_shortened_to(name: str, spellings: list[tuple[int, list[str]]]) -> set[int]:
    """No word may be dropped, since one word is often all that tells two schools apart."""
    short = _words(name)
    if sum(map(len, short)) < _FEWEST_LETTERS:
        return set()
    return {
        team_id
        for team_id, full in spellings
        if len(full) == len(short) and all(map(_is_short_for, short, full, strict=True))
    }


def _is_short_for(short: str, word: str) -> bool:
    """Its first letter and any others in order, as Cent, Fla and Intl. A number has no short form."""
    if not short.isalpha():
        return short == word
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def _fits(line: PoolLine, slate: Rows, team_ids: TeamIds) -> list[tuple[Game, tuple[str, ...]]]:
    """Each game that the row could be, with the sides in the order that it names them."""
    return [
        (game, sides)
        for game in slate
        for sides in ([_SIDES, _SIDES[::-1]] if line.teams else [_SIDES])
        if line.game_id in (None, game["game_id"])
        and all(game[f"{side}_team_id"] in team_ids[name] for name, side in zip(line.teams, sides, strict=False))
    ]


def _why_not(line: PoolLine, fits: list[tuple[Game, tuple[str, ...]]], team_ids: TeamIds) -> str:
    if fits:
        readings = (" v ".join(game[f"{side}_team"] for side in sides) for game, sides in fits)
        return f"{line.name} could be {' or '.join(readings)}"
    if unknown := [name for name in line.teams if not team_ids[name]]:
        return f"no team in these games is named {quoted(unknown[0])}"
    return f"none of these games is {line.name}"


def _with_line(game: Game, line: float | None) -> Game:
    if line is None:
        return game | dict.fromkeys(["market_home_margin", "edge", "beat_spread"])
    forecast, is_played = game["home_margin"], game["error"] is not None
    covered = cover(forecast, line, game["home_points"] - game["away_points"]) if is_played else 0
    return game | {"market_home_margin": line, "edge": forecast - line, "beat_spread": covered > 0 if covered else None}
