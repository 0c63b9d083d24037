from datetime import timedelta

import polars as pl

import lrmc
from lrmc.model.games.cleaning import SIDES
from lrmc.site.season import SiteSeason
from support import changed, league, rows, set_clock, unplayed, write_source


def test_confidence_points_follow_the_chance_among_the_games_shown(published):
    games = published.json("predict", "--top25", "--sort", "confidence")
    assert [game["confidence"] for game in games] == list(range(len(games), 0, -1))
    sureness = [abs(game["home_win_probability"] - 0.5) for game in games]
    assert sureness == sorted(sureness, reverse=True)
    assert all(min(game["home_rank"] or 999, game["away_rank"] or 999) <= 25 for game in games)


def test_filters(published):
    everything = published.json("predict")
    in_conference = [
        game for game in everything if "Great Plains" in (game["home_conference"], game["away_conference"])
    ]
    filtered = published.json("predict", "--conference", "great plains")
    assert [game["game_id"] for game in filtered] == [game["game_id"] for game in in_conference]
    team = everything[0]["home_team"]
    its_games = published.json("predict", "--team", team)
    assert len(its_games) > 1
    assert all(team in (game["home_team"], game["away_team"]) for game in its_games)


def test_the_record_counts_each_weeks_picks(published):
    *weeks, season = published.json("predict", "--record")
    games = published.json("predict", "--week", 3)
    right = sum((game["home_margin"] > 0) == (game["home_points"] > game["away_points"]) for game in games)
    assert (weeks[2]["right"], weeks[2]["wrong"]) == (right, len(games) - right)
    assert season["right"] == sum(week["right"] for week in weeks)


def test_a_game_left_over_from_the_rated_week_has_the_same_ranking_as_the_rest(cli, tmp_path, monkeypatch):
    games = league(2025, 2025)
    last = games.filter(week=9, home_classification="fbs").sort("kickoff").row(-1, named=True)
    is_monday = pl.col("game_id") == last["game_id"]
    games = changed(unplayed(games, is_monday), is_monday, kickoff=last["kickoff"] + timedelta(days=2))
    set_clock(monkeypatch, last["kickoff"] + timedelta(days=1))
    cli("backfill", 2025, "--source", write_source(tmp_path, games)).succeeds()

    def ranks(week):
        return dict(rows(cli.db, f"SELECT team_id, rank FROM weekly_ratings WHERE week = {week}").rows())

    def has_ranks(sheet, ranks):
        return all(game[f"{side}_rank"] == ranks.get(game[f"{side}_team_id"]) for game in sheet for side in SIDES)

    coming = cli.json("predict")
    assert {game["rating_week"] for game in coming} == {8, 9}
    assert has_ranks(coming, ranks(9))
    assert has_ranks(rows(cli.db, "FROM pick_sheet WHERE is_next").to_dicts(), ranks(9))
    assert has_ranks(cli.json("predict", "--team", last["home_team"]), ranks(9))
    assert has_ranks(cli.json("predict", "--week", 9), ranks(8))
    with lrmc.connect(cli.db) as connection:
        assert has_ranks(SiteSeason(connection, None).coming, ranks(9))
