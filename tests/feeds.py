"""Optional feeds and FCS games for the simulated league, which follow its true strengths."""

from itertools import product

import numpy as np
import polars as pl

from lrmc.sources.feeds.optional import BOX_SCORES, COACHES, LINES, POLLS, RECRUITING, TEAMS
from support import game, league, raw, simulated


def with_fcs_games(first, last):
    """The FCS plays from week 1 to 12, and holds its playoff in November."""
    games, random, rows = league(first, last), np.random.default_rng(0), []
    names = dict(games.select("away_team_id", "away_team").rows())
    for year in range(first, last + 1):
        days = dict(games.filter(season=year, season_type="regular").select("week", "kickoff").rows())
        for week in range(1, 14):
            for home, away in random.permutation(np.arange(135, 245)).reshape(-1, 2).tolist()[: 55 if week < 13 else 4]:
                strength = simulated(1).strengths[year][week]
                margin = round(random.normal(strength[home - 1] - strength[away - 1] + 2.5, 14)) or 3
                points = (10 + max(margin, 0), 10 + max(-margin, 0)) if (year, week) < (2025, 10) else (None, None)
                row = game(
                    year * 100_000 + 50_000 + len(rows), home, away, *points, season=year, week=week, kickoff=days[week]
                )
                row |= {"week": 1, "season_type": "postseason"} if week == 13 else {}
                for side, team in ("home", home), ("away", away):
                    row |= {f"{side}_classification": "fcs", f"{side}_team": names.get(team, f"Team {team}")}
                rows.append(row)
    return pl.concat([games, raw(*rows)])


def feeds_of(games):
    """Each table's rows, for the games that have a result. A game's or a season's rows never change."""
    box, recruiting, coaches, teams = [], [], [], []
    for row in games.filter("completed", season_type="regular").to_dicts():
        for side in "home", "away":
            team = row[f"{side}_team_id"]
            luck = (row["game_id"] * 31 + team * 17) % 101
            yards = int(350 + 4 * simulated(1).strengths[row["season"]][row["week"], team - 1]) + luck
            box.append((row["season"], row["game_id"], team, yards, 68, luck % 4, yards // 20))
    for year, (team, name) in product(games["season"].unique().sort(), _fbs_teams().rows()):
        recruiting.append((year, f"{name} U", 1, None, 200 + 3 * simulated(1).strengths[year][0, team - 1]))
        coaches.append((year, team, f"Coach {team}-{(year + team) // 5}", 12))
        teams.append((year, team, name, "Owls", f"T{team}", [f"{name} U"], None, None, "#123456", None))
    tables = zip((BOX_SCORES, RECRUITING, COACHES, TEAMS), (box, recruiting, coaches, teams), strict=True)
    return {feed.table: pl.DataFrame(rows, feed.empty().schema, orient="row") for feed, rows in tables}


def lines_of(games):
    """The true gap between the teams, to half a point."""
    rows = []
    for game_id, year, week, home, away in games.select(
        "game_id", "season", "week", "home_team_id", "away_team_id"
    ).rows():
        strength = simulated(1).strengths[year][week]
        rows.append((game_id, year, round(2 * (strength[home - 1] - strength[away - 1])) / 2, 1, 45.5 + game_id % 9))
    return pl.DataFrame(rows, LINES.empty().schema, orient="row")


def polls_of(games):
    """A preseason poll of one team."""
    ranks = [(season, "regular", 1, "AP", 1, 1, None) for season in games["season"].unique().sort()]
    return pl.DataFrame(ranks, POLLS.empty().schema, orient="row")


def _fbs_teams():
    games = league(2024, 2024)
    sides = [games.select(team=f"{side}_team_id", name=f"{side}_team") for side in ("home", "away")]
    return pl.concat(sides).filter(pl.col("team") <= 134).unique().sort("team")
