"""A league of fourteen teams as two sources show it at any moment, and the ways in which a reply goes bad."""

import random
from datetime import datetime, timedelta
from functools import cache

import polars as pl

from lrmc.clock import season_closes
from lrmc.errors import LrmcError, QuotaError, TransientError
from lrmc.sources.feeds.optional import FEEDS
from support import changed, game, raw, unplayed

SEASONS = range(2009, 2014)
TABLES = ["raw_games", *(feed.table for feed in FEEDS)]
ID, KICKOFF = pl.col("game_id"), pl.col("kickoff")
GAME, LINES_OPEN = timedelta(hours=4), timedelta(days=6)
SWAP = {
    f"{side}_{name}": pl.col(f"{other}_{name}")
    for side, other in (("home", "away"), ("away", "home"))
    for name in ("team_id", "team", "conference", "classification", "points", "pregame_elo", "seed")
}
_FAILURES = {"down": TransientError, "refused": LrmcError, "out of calls": QuotaError}
FAULTS = ["empty", "short", "very short", "blank", "stale", "doubled", "invented", "falsely final", *_FAILURES]
_BLANKED = {
    "raw_games": ["home_conference", "neutral_site", "home_pregame_elo"],
    "lines": ["market_total"],
    "box_scores": ["yards"],
    "teams": ["color"],
    "coaches": ["games"],
}
_TRUE_REPLIES = {}


@cache
def true_games():
    """Four Saturdays of seven games, and a final. Teams 13 and 14 are of the FCS."""
    chance, rows = random.Random(0), []
    for season in SEASONS:
        pairs = [(week, *teams) for week in range(1, 5) for teams in _pairs(chance)]
        for number, (week, home, away) in enumerate([*pairs, (1, 1, 2)]):
            points = 45 - 2 * home + chance.randrange(5), 42 - 2 * away + chance.randrange(5)
            row = game(
                season * 100 + number, home, away, *points, season=season, week=week, neutral_site=number % 5 < 2
            )
            for side, team in ("home", home), ("away", away):
                row |= {f"{side}_conference": f"League {team % 2}", f"{side}_pregame_elo": 1500 + team}
                row[f"{side}_classification"] = "fbs" if team <= 12 else "fcs"
            rows.append(row)
        rows[-1] |= {"season_type": "postseason", "kickoff": datetime(season + 1, 1, 5)}
    return raw(*rows)


def _pairs(chance):
    teams = chance.sample(range(1, 15), 14)
    return zip(teams[::2], teams[1::2], strict=True)


class World:
    """`games` is how each game will end. `fault` is a table, a season, a kind of fault and a number, or None."""

    def __init__(self, now):
        self.now, self.games, self.fault = now, true_games(), None
        self.results_listed = {}  # in each season's last reply of games
        self._told = set()

    def true_reply(self, table, season, is_api, now):
        games = self.games.filter(season=season)
        # Time changes a reply only by how many games are over, and how many are near enough to have a line.
        kickoffs = games["kickoff"].to_list()
        over, near = (sum(now >= each + gap for each in kickoffs) for gap in (GAME, -LINES_OPEN))
        key = table, is_api, tuple(games.hash_rows()), season, over, near
        if key not in _TRUE_REPLIES:
            _TRUE_REPLIES[key] = self._true_reply(table, season, is_api, now)
        return _TRUE_REPLIES[key]

    def _true_reply(self, table, season, is_api, now):
        games = unplayed(self.games.filter(season=season), now < KICKOFF + GAME)
        if table == "raw_games":
            return games if is_api else changed(games, True, home_pregame_elo=None, away_pregame_elo=None)
        played, teams = games.filter("completed"), range(1, 13)
        sides = [
            (each[0], team) for each in played.select(ID, "home_team_id", "away_team_id").rows() for team in each[1:]
        ]
        offered = games.filter(now >= KICKOFF - LINES_OPEN) if is_api else played
        rows = {
            "lines": [
                (number, season, away - home, 1, 50.5)
                for number, home, away in offered.select(ID, "home_team_id", "away_team_id").rows()
            ],
            "raw_polls": [
                (season, "regular", week, "AP", rank, (rank + week) % 12 + 1, None)
                for week in range(1, played.height // 7 + 2)
                for rank in (1, 2, 3)
            ],
            "box_scores": [
                (season, number, team, 400 - 9 * team + is_api, 60, number % 3, 20) for number, team in sides
            ],
            "recruiting": [(season, f"Team {team}", 1 if is_api else 4, None, 300.0 - season % team) for team in teams],
            "coaches": [(season, team, f"Coach {(season + team) // 3}", 12) for team in teams],
            "teams": [(season, team, f"Team {team}", *[None] * 5, "#123456", None) for team in teams],
        }
        return pl.DataFrame(rows[table], FEEDS[TABLES.index(table) - 1].empty().schema, orient="row")

    def reply(self, table, season, is_api, week=None):
        def within_week(rows):
            if not week:
                return rows
            return rows.join(self.games.filter(season_type=week[0], week=week[1]), on="game_id", how="semi")

        rows = within_week(self.true_reply(table, season, is_api, self.now))
        if self.fault and self.fault[:2] == (table, season):
            kind, number = self.fault[2:]
            if kind in _FAILURES:
                raise _FAILURES[kind](kind)
            stale = within_week(self.true_reply(table, season, is_api, self.now - timedelta(days=4 + 40 * number)))
            bad = _spoiled(table, rows, stale, kind, number)
            # Two replies that agree, about games long over, are all that anyone could know of them.
            told = table, season, week, frozenset(bad.hash_rows())
            if told not in self._told or not (week or self.now >= season_closes(season)):
                rows = bad
            self._told.add(told)
        if table == "raw_games":
            self.results_listed[season] = set(rows.filter("completed")["game_id"])
        return rows


def _spoiled(table, rows, stale, kind, number):
    is_picked = pl.int_range(pl.len()) % (2 + 5 * number) == 0
    if kind == "blank":
        return changed(rows, True if number % 2 else is_picked, **dict.fromkeys(_BLANKED.get(table, [])))
    if kind in ("doubled", "invented", "falsely final"):
        return _with_untruths(table, rows, kind, is_picked)
    return {
        "empty": rows.clear(),
        "short": rows.filter(~is_picked),
        "very short": rows.head(number + 1),
        "stale": stale,
    }[kind]


def _with_untruths(table, rows, kind, is_picked):
    if table == "raw_games" and kind == "falsely final":
        return changed(rows, is_picked & ~pl.col("completed"), completed=True, home_points=35, away_points=3)
    other = {
        "raw_games": {"game_id": ID + 50, "home_points": pl.col("home_points") + 7},
        "lines": {"game_id": ID + 1},
        "raw_polls": {"source_week": pl.col("source_week") + 9},
        "box_scores": {"team_id": 99},
        "recruiting": {"team": pl.col("team") + " Again"},
        "coaches": {"coach": "Someone Else"},
        "teams": {"team_id": pl.col("team_id") + 50},
    }[table]
    extra = changed(rows.filter(is_picked), True, **other)
    if table == "raw_games" and kind == "doubled":
        return pl.concat([rows, extra])
    if table == "raw_games":
        return pl.concat([rows, changed(extra.head(3), True, kickoff=KICKOFF - timedelta(days=3))])
    return pl.concat([rows, extra.head(8)]).unique(FEEDS[TABLES.index(table) - 1].key, maintain_order=True)


class WorldSource:
    """The API has Elo, coaches and a week of box scores a call. The files have none of those, and other recruiting."""

    is_local = False

    def __init__(self, world, name):
        self.world, self.name, self.charges_by_week, self.calls = world, name, name == "cfbd", []

    def has(self, season, feed=None):
        return season >= SEASONS[0] and (self.name == "cfbd" or feed is None or feed.table != "coaches")

    def games(self, season):
        self.calls.append(("raw_games", season))
        return self.world.reply("raw_games", season, self.name == "cfbd")

    def feed(self, feed, season, weeks):
        if not self.has(season, feed):
            return feed.empty()
        self.calls.append((feed.table, season, *weeks))
        return self.world.reply(feed.table, season, self.name == "cfbd", *weeks)
