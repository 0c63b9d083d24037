"""A seeded league of invented teams, of college football's size and schedule, whose true strengths are known."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import product

import numpy as np
import polars as pl

from lrmc.sources.feeds.feed import Feed, Week
from lrmc.sources.feeds.optional import TEAMS
from lrmc.sources.schemas import RAW_GAMES

SEASONS = range(2016, 2026)
LAST_WEEK_PLAYED = 9  # of the last season, which leaves something to predict

# Name, members, mean strength.
_CONFERENCES = [
    ("Great Plains", 16, 10),
    ("Northern Lakes", 18, 8),
    ("Tidewater", 16, 4),
    ("High Desert", 16, 4),
    ("Gulf Coast", 14, -5),
    ("Timberline", 12, -6),
    ("River Valley", 14, -6),
    ("Heartland", 12, -10),
    ("Frontier", 12, -10),
    ("Independents", 4, -2),
]
_NON_FBS_TEAMS, _NON_FBS_MEAN = 110, -28
# Like real teams of 2000-2014, these spread by about 13 points, start a season about 7 from what their
# past suggests, and keep changing within it.
_PROGRAM_SD, _SEASON_SD, _SEASON_CARRY, _WEEK_SD = 6.0, 6.2, 0.6, 0.8
_GAME_SD, _HOME_EDGE = 14.5, 2.5
_OPENING_WEEKS, _TITLE_WEEK, _BOWL_WEEK, _LAST_WEEK = 4, 14, 15, 19

_STEMS = "Alder Amber Birch Cinder Dun Elder Fallow Garnet Heron Iron Juniper Kestrel Larch Marl Otter Quill"
_ENDINGS = "brook crest dale fell ford gate haven holm mere moor ridge stead vale wick wold worth"


class SimulatedLeague:
    """A `Source`. `copies` multiplies the number of conferences and teams."""

    name = "simulated"
    is_local = True
    charges_by_week = False

    def __init__(self, seed: int = 1, copies: int = 1) -> None:
        self._random = np.random.default_rng(seed)
        conferences = [
            (f"{name} {copy + 1}" if copy else name, size, mean)
            for copy in range(copies)
            for name, size, mean in _CONFERENCES
        ]
        self._conference: list[str | None] = [name for name, size, _ in conferences for _ in range(size)]
        self._fbs_count = len(self._conference)
        self._conference += [None] * _NON_FBS_TEAMS * copies
        self._names = self._invent_names(len(self._conference))
        self._members = {
            name: [team for team, its in enumerate(self._conference) if its == name] for name, _, _ in conferences
        }

        means = [mean for _, size, mean in conferences for _ in range(size)]
        program = self._random.normal(means + [_NON_FBS_MEAN] * _NON_FBS_TEAMS * copies, _PROGRAM_SD)
        form = self._random.normal(0, _SEASON_SD, len(program))
        self._seasons: dict[int, pl.DataFrame] = {}
        # By season, at [week, team id - 1].
        self.strengths: dict[int, np.ndarray] = {}
        for season in SEASONS:
            form = _SEASON_CARRY * form + self._random.normal(0, _SEASON_SD, len(program))
            weekly = program + form + self._random.normal(0, _WEEK_SD, (_LAST_WEEK + 1, len(program))).cumsum(axis=0)
            self.strengths[season] = weekly - weekly[:, : self._fbs_count].mean(axis=1, keepdims=True)
            form = weekly[-1] - program
            self._seasons[season] = self._play(season)

    def has(self, season: int, feed: Feed | None = None) -> bool:
        return season in SEASONS and feed in (None, TEAMS)

    def games(self, season: int) -> pl.DataFrame:
        return self._seasons.get(season, RAW_GAMES.to_frame())

    def feed(self, feed: Feed, season: int, weeks: Sequence[Week] = ()) -> pl.DataFrame:
        if not self.has(season, feed):
            return feed.empty()
        colours = [
            f"#{bytes(shades).hex()}"
            for shades in np.random.default_rng(0).integers(20, 200, (len(self._names), 3)).tolist()
        ]
        teams = {"season": season, "team_id": range(1, len(colours) + 1), "team": self._names, "color": colours}
        return pl.concat([feed.empty(), pl.DataFrame(teams)], how="diagonal_relaxed")

    def _invent_names(self, count: int) -> list[str]:
        towns = [stem + ending for stem, ending in product(_STEMS.split(), _ENDINGS.split())]
        self._random.shuffle(towns)
        kinds = self._random.choice(["", "", " State", " Tech"], count)
        return [
            f"{towns[team % len(towns)]}{kind}{f' {team // len(towns) + 1}' if team >= len(towns) else ''}"
            for team, kind in enumerate(kinds)
        ]

    def _play(self, season: int) -> pl.DataFrame:
        strength = self.strengths[season][_TITLE_WEEK]
        rows: list[dict[str, object]] = []
        wins, conference_wins = np.zeros((2, len(strength)))
        seeds: list[int] = []
        august_31 = datetime(season, 8, 31, 19)
        opening_day = august_31 - timedelta(days=(august_31.weekday() - 5) % 7)

        def play(week: int, home: int, away: int, neutral: bool = False, playoff_round: str | None = None) -> int:
            gap = self.strengths[season][week, home] - self.strengths[season][week, away] + _HOME_EDGE * (not neutral)
            margin = round(self._random.normal(gap, _GAME_SD)) or int(self._random.choice([-3, 3]))
            lower = int(self._random.choice([0, 3, 7, 10, 13, 14, 17, 20, 21, 24, 28, 31]))
            lower = lower or 7 * (abs(margin) < 3)  # 1-0 and 2-0 are forfeits
            is_played = season < SEASONS[-1] or week <= LAST_WEEK_PLAYED
            in_conference = _OPENING_WEEKS < week <= _TITLE_WEEK and self._share_conference(home, away)
            row: dict[str, object] = {
                "game_id": season * 100_000 + len(rows),
                "season": season,
                "week": 1 if week >= _BOWL_WEEK else week,
                "season_type": "postseason" if week >= _BOWL_WEEK else "regular",
                "kickoff": opening_day + timedelta(weeks=week - 1),
                "completed": is_played,
                **dict.fromkeys(["cancelled", "is_postponed", "is_forfeit", "is_time_tbd"], False),
                "neutral_site": neutral,
                "conference_game": in_conference,
                "playoff_round": playoff_round,
            }
            for side, team, points in ("home", home, max(margin, 0)), ("away", away, max(-margin, 0)):
                row[f"{side}_team_id"], row[f"{side}_team"] = team + 1, self._names[team]
                row[f"{side}_seed"] = seeds.index(team) + 1 if playoff_round else None
                row[f"{side}_conference"] = self._conference[team]
                row[f"{side}_classification"] = "fbs" if team < self._fbs_count else "fcs"
                row[f"{side}_points"] = lower + points if is_played else None
            rows.append(row)
            winner = home if margin > 0 else away
            wins[winner] += 1
            conference_wins[winner] += in_conference
            return winner

        for game in self._regular_season():
            play(*game)
        if season < SEASONS[-1]:
            champions = []
            for name, members in self._members.items():
                if "Independents" not in name:
                    first, second = sorted(members, key=lambda team: (-conference_wins[team], -strength[team]))[:2]
                    champions.append(play(_TITLE_WEEK, first, second, neutral=True))
            ranking = np.argsort(-(wins + strength / 6)[: self._fbs_count]).tolist()
            byes = sorted(champions, key=ranking.index)[:4]
            rest = [team for team in ranking if team not in byes]
            seeds += byes + rest[:8]
            alive = [play(_BOWL_WEEK, rest[host], rest[7 - host], False, "first_round") for host in (3, 2, 1, 0)]
            for home, away in zip(rest[8:78:2], rest[9:78:2], strict=True):
                play(_BOWL_WEEK + 1, home, away, neutral=True)
            one, two, three, four = (
                play(_BOWL_WEEK + 2, *pair, True, "quarterfinal") for pair in zip(byes, alive, strict=True)
            )
            finalists = [play(_BOWL_WEEK + 3, *pair, True, "semifinal") for pair in ((one, four), (two, three))]
            play(_LAST_WEEK, finalists[0], finalists[1], True, "championship")
        return pl.DataFrame(rows, schema=RAW_GAMES)

    def _share_conference(self, home: int, away: int) -> bool:
        name = self._conference[home]
        return name is not None and name == self._conference[away] and "Independents" not in name

    def _regular_season(self) -> Iterator[tuple[int, int, int]]:
        """Week, host and guest: four weeks outside the conference, then eight games within it and a week off."""
        random, met = self._random, set()
        guests = iter(random.permutation(np.arange(self._fbs_count, len(self._conference))).tolist())
        easy_week = random.integers(1, _OPENING_WEEKS + 3, self._fbs_count)
        for week in range(1, _OPENING_WEEKS + 1):
            waiting: list[int] = []
            for team in random.permutation(self._fbs_count).tolist():
                if easy_week[team] == week and (guest := next(guests, None)) is not None:
                    yield week, team, guest
                    continue
                free = (o for o in waiting if self._conference[o] != self._conference[team] and (o, team) not in met)
                if (other := next(free, None)) is None:
                    waiting.append(team)
                    continue
                waiting.remove(other)
                met |= {(team, other), (other, team)}
                yield week, team, other

        for members in self._members.values():
            ring = random.permutation(members).tolist()
            week_off = random.integers(_OPENING_WEEKS + 1, _TITLE_WEEK - 2)
            for week in range(_OPENING_WEEKS + 1, _TITLE_WEEK):
                if week != week_off:
                    for seat in range(len(ring) // 2):
                        pair = ring[seat], ring[-1 - seat]
                        yield (week, *pair) if week % 2 else (week, pair[1], pair[0])
                    ring = [ring[0], ring[-1], *ring[1:-1]]
