"""The one table of column names, and which column of a table holds which field."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from lrmc.errors import LrmcError

SIDES = ("home", "away")
# A row for one side of a game, whose other side is the other row with that id.
ONE_SIDE = ("game_id", "team", "home_team", "home_points")
Pairing = Literal["home and away", "winner and loser", "first and second", "team and opponent"]
# Fields that the user names, each with its header. An empty header means that no column holds the field.
Named = tuple[tuple[str, str], ...]

# Names are in folded form. Where a table has several for one field, the earliest wins.
GAME_ALIASES = {
    "game_id": "gameid id matchid",
    "season": "season year seasonyear yearid",
    "week": "week wk weeknumber",
    "season_type": "seasontype",
    "kickoff": "kickoff startdate date gamedate matchdate datetime gameday",
    "completed": "completed iscompleted finished played",
    "cancelled": "cancelled canceled",
    "is_postponed": "ispostponed postponed",
    "is_forfeit": "isforfeit forfeit",
    "is_time_tbd": "istimetbd starttimetbd",
    "home_margin": "homemargin",
    "conference_competition": "conferencecompetition",
    "notes": "notes",
    "playoff_round": "playoffround",
    "spread": "spread line homespread homeline pointspread spreadhome linehome vegasspread vegasline",
    "away_spread": "awayspread awayline visitorspread visitorline visspread roadspread spreadaway lineaway",
    "favourite": "favorite favourite fav",
    "underdog": "underdog dog",
    "team": "team",
    "score": "score ft fulltime finalscore result final",
    "status": "status gamestatus",
    "neutral_site": "neutralsite neutral isneutral isneutralsite neutralfield neutralcourt neutralvenue",
    "site": "site location loc homeaway at wloc vh venue",
    "conference_game": "conferencegame isconferencegame",
}
# A side's column joins a word for the side to one of these, in either order: home_score, score_home.
SIDE_ALIASES = {
    "team": "team teamname name school",
    "team_id": "teamid id",
    "points": "points score pts goals goal g runs teampoints teamscore finalscore",
    "conference": "conference conf teamconference",
    "classification": "classification division",
    "is_fbs": "isfbs",
    "seed": "seed",
    "pregame_elo": "pregameelo",
}
# The first side of each pairing fills the `home_` fields, until a site column says otherwise.
SIDE_WORDS: dict[Pairing, tuple[str, str]] = {
    "home and away": (
        "home host homeneutral h fth",
        "away visitor visitors visiting road guest visitorneutral vis v a fta",
    ),
    "winner and loser": ("winner winning w", "loser losing l"),
    "first and second": ("team1 1 teama a", "team2 2 teamb b"),
    "team and opponent": ("team institution school for", "opponent opp against"),
}
# In a team's own row, its points need no word for the side.
_OWN_POINTS = {"home_points": "pf gf points score pts goals runs final", "away_points": "pa ga"}
# What `--column` calls the sides of a team's own row.
_OWN_FIELDS = {"team": "home_team", "opponent": "away_team", "points": "home_points", "opponentpoints": "away_points"}

# Words that leave a header's meaning as it is: schedule_week, home_final_score, GAME_DATE_EST.
_FILLER = re.compile(r"\b(schedule|sched|game|match|fixture|final|ft|full time|display|name|num|number|of|est|utc)\b")
# Missing one of these columns would silently change the ratings, so any header that ends in its word counts.
_LAST_WORDS = {"season": "season", "kickoff": "date", "week": "week", "neutral_site": "neutral"}
# Except a header with one of these words, such as post_season or updated_date.
_OTHER_SUBJECT = re.compile(r"\b(post|pre|off|regular|last|prev\w*|next|per|of|updated?|created|modified|birth|bye)\b")

# Programs number a repeated or empty header when they load it: Pts.1, Pts2, Unnamed: 7, Column1.
_SIDELESS_POINTS = re.compile(r"(pts|points|score|goals|runs|g)(duplicated)?\d*")
_UNNAMED = re.compile(r"((unnamed|column|duplicated)\d+)?")


@dataclass(frozen=True)
class Layout:
    """Where a table keeps each field. Positions count from 0."""

    pairing: Pairing
    positions: dict[str, int]
    repeated: list[str]
    unnamed_between_teams: list[int]

    def has(self, *fields: str) -> bool:
        return all(field in self.positions for field in fields)


@lru_cache(maxsize=4096)
def fold(header: str) -> str:
    """A header without its case, spacing and separators."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header).casefold())


def _side_names(words: str, field: str) -> list[str]:
    names = [
        name for word in words.split() for alias in SIDE_ALIASES[field].split() for name in (word + alias, alias + word)
    ]
    names += [f"playoff{name}" for name in names if field == "seed"]
    # "Home" alone names a team; "W" or "1" alone could be anything.
    return names + [word for word in words.split() if field == "team" and len(word) > 1]


_NAMES = {
    pairing: {field: names.split() for field, names in GAME_ALIASES.items()}
    | {
        f"{side}_{field}": _side_names(words, field)
        for side, words in zip(SIDES, side_words, strict=True)
        for field in SIDE_ALIASES
    }
    for pairing, side_words in SIDE_WORDS.items()
}
for _field, _names in _OWN_POINTS.items():
    _NAMES["team and opponent"][_field] += _names.split()


def named_fields(columns: Mapping[str, str] | None) -> Named:
    """The user's fields and headers. A field may go by any of its names, as `date` for `kickoff`."""
    if not columns:
        return ()
    known = {name: field for field, names in _NAMES["home and away"].items() for name in [*names, fold(field)]}
    known |= {name: name for name in _OWN_FIELDS}
    if unknown := [field for field in columns if fold(field) not in known]:
        raise LrmcError(
            f"--column knows no field {unknown[0]!r}. The usual ones are home_team, away_team, home_points, "
            "away_points, score, date, season, week, neutral_site, site, team, opponent, points and opponent_points."
        )
    return tuple((known[fold(field)], str(header)) for field, header in columns.items())


def locate(headers: Sequence[str], named: Named = ()) -> Layout:
    """The layout of the first pairing that has both teams, by name or else by id."""
    return _locate(tuple(headers), named)


@lru_cache(maxsize=64)
def _locate(headers: tuple[str, ...], named: Named) -> Layout:
    pairings, fields = list(SIDE_WORDS), {field for field, header in named if header}
    if fields & _OWN_FIELDS.keys():
        pairings = ["team and opponent"]
    elif {"site", "home_team"} <= fields:
        pairings = ["first and second"]
    layouts = [_layout(pairing, headers, named) for pairing in pairings]
    for wanted in ("home_team", "away_team"), ("home_team_id", "away_team_id"), ONE_SIDE:
        if found := [layout for layout in layouts if layout.has(*wanted)]:
            return found[0]
    return layouts[0]


def _words(header: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold()))


def _positions(pairing: Pairing, headers: tuple[str, ...], named: Named) -> dict[str, int]:
    """The user's own names first, then known names, then known names among extra words."""
    folded, words = [fold(header) for header in headers], [_words(header) for header in headers]
    given = {_OWN_FIELDS.get(field, field): header for field, header in named}
    positions = {
        field: folded.index(fold(header)) for field, header in given.items() if fold(header) in set(folded) - {""}
    }
    positions |= {field: headers.index(header) for field, header in given.items() if header and header in headers}
    if "season" in positions and folded[positions["season"]] in _NAMES[pairing]["kickoff"]:
        positions.setdefault("kickoff", positions["season"])
    taken = {*positions} | {field for field, header in given.items() if not header}

    for spellings in folded, [fold(_FILLER.sub("", each)) for each in words]:
        free = {spelling: at for at, spelling in reversed(list(enumerate(spellings))) if at not in positions.values()}
        for field, names in _NAMES[pairing].items():
            if field not in taken and (name := next((name for name in names if name in free), None)):
                positions[field] = free[name]
                taken.add(field)
    for field, word in _LAST_WORDS.items():
        ending = [at for at, each in enumerate(words) if each.endswith(f" {word}") and not _OTHER_SUBJECT.search(each)]
        if field not in taken and len(ending) == 1 and ending[0] not in positions.values():
            positions[field] = ending[0]
    return positions


def _layout(pairing: Pairing, headers: tuple[str, ...], named: Named) -> Layout:
    folded, positions = [fold(header) for header in headers], _positions(pairing, headers, named)
    is_bare_score = {at for at, name in enumerate(folded) if _SIDELESS_POINTS.fullmatch(name)}
    repeated = [
        field
        for field, at in positions.items()
        if at not in is_bare_score
        and (headers.count(headers[at]) if field in dict(named) else folded.count(folded[at])) > 1
    ]
    if "home_team" not in positions or "away_team" not in positions:
        return Layout(pairing, positions, repeated, [])

    left, right = sorted(SIDES, key=lambda side: positions[f"{side}_team"])
    scores = sorted(is_bare_score)
    if len(scores) == 2 and not ("home_points" in positions and "away_points" in positions):
        positions[f"{left}_points"], positions[f"{right}_points"] = scores
    between = range(positions[f"{left}_team"], positions[f"{right}_team"])
    return Layout(pairing, positions, repeated, [at for at in between if _UNNAMED.fullmatch(folded[at])])
