"""Box scores, recruiting, coaches, teams and the FCS, from each source to the commands."""

import shutil

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import loopback
from feeds import feeds_of, polls_of, with_fcs_games
from loopback import Loopback
from lrmc.sources import open_source
from lrmc.sources.feeds.optional import BOX_SCORES, COACHES, FEEDS, LINES, POLLS, RECRUITING, TEAMS
from support import Cli, cut_off, fetch, rows, working_rows

pytestmark = [pytest.mark.integration, pytest.mark.xdist_group("feeds")]

GAMES = with_fcs_games(2023, 2025)
SPREADS = pl.DataFrame({"game_id": GAMES["game_id"], "season": GAMES["season"], "provider": "A", "spread": -3.0})
IS_ALL_FBS = (pl.col("home_classification") == "fbs") & (pl.col("away_classification") == "fbs")


@pytest.fixture(scope="module")
def full_db(tmp_path_factory):
    db = tmp_path_factory.mktemp("full") / "lrmc.duckdb"
    with Loopback(GAMES, SPREADS, polls_of(GAMES), feeds_of(GAMES)) as server:
        # The option accepts that this API has nothing before 2023.
        Cli(db).spawn("backfill", "2024-2025", "--allow-shrink", env=server.environment).succeeds()
    return db


@pytest.fixture
def full(server, cli, full_db):
    server.games, server.lines, server.feeds = GAMES, SPREADS, feeds_of(GAMES)
    server.polls = polls_of(GAMES)
    shutil.copy(full_db, cli.db)
    return cli


def test_the_keyless_files_give_what_the_api_does(server):
    # The files have no line for a coming game with an FCS side.
    covered = SPREADS.join(GAMES.filter(pl.col("completed") | IS_ALL_FBS), on="game_id", how="semi")
    server.games, server.lines, server.feeds = GAMES, covered, feeds_of(GAMES)
    server.polls = pl.DataFrame([(2025, "regular", 3, "AP", 1, 7, "T")], POLLS.empty().schema, orient="row")
    api, keyless = (
        open_source(
            name, api_key=server.api_key, cfbd_url=server.cfbd_url, sportsdataverse_url=server.sportsdataverse_url
        )
        for name in ("cfbd", "sportsdataverse")
    )
    weeks = [("regular", week) for week in range(1, 10)]
    for feed, differs in (LINES, []), (POLLS, ["team"]), (BOX_SCORES, []), (TEAMS, []), (RECRUITING, ["classes"]):
        one, other = (source.feed(feed, 2025, weeks).drop(differs).sort(feed.key[:2]) for source in (api, keyless))
        assert one.height
        assert_frame_equal(one, other)


def test_a_keyless_pick_sheet_has_coming_lines_which_give_way_to_closing_ones(cli, server):
    server.lines = pl.concat([SPREADS, SPREADS.with_columns(provider=pl.lit("B"), spread=-5.0)])
    server.games, server.feeds, server.polls = cut_off(GAMES, 2025, 8), feeds_of(GAMES), polls_of(GAMES)
    command = "refresh", "--season", 2025, "--source", "sportsdataverse"
    week = GAMES.filter(IS_ALL_FBS, season=2025, week=9)["game_id"].to_list()
    sheet = f"SELECT market_home_margin, market_total FROM pick_sheet WHERE game_id IN {week}"
    cli(*command, "--allow-shrink").succeeds()
    assert rows(cli.db, f"{sheet} AND home_points IS NULL").rows() == [(4, 50.5)] * len(week) != []

    server.games = GAMES
    assert "lines" not in cli(*command).succeeds().err
    assert rows(cli.db, sheet).rows() == [(3, 50.5)] * len(week)

    listed = "SELECT game_id FROM lines ORDER BY ALL"
    for stem in "betting", "cfb_matchup_line":
        server.outages = {f"/objects/{stem}_2025.parquet": loopback.NOT_FOUND}
        fetch(cli.db, 2025, "sportsdataverse")
        assert_frame_equal(working_rows(cli.db, listed), rows(cli.db, listed))


def test_keyless_priors_have_the_apis_new_coaches_and_no_interim_ones(cli, server, full_db):
    server.games, server.feeds = GAMES, feeds_of(GAMES)
    coaches = server.feeds[COACHES.table]
    interim = coaches.filter(season=2025).with_columns(pl.col("games") + 1, coach=pl.lit("Interim"))
    server.feeds[COACHES.table] = pl.concat([coaches, interim])
    cli("refresh", "--season", 2025, "--source", "sportsdataverse", "--allow-shrink").succeeds()
    changed = "SELECT team_id FROM priors WHERE season = 2025 AND from_new_coach IS NOT NULL ORDER BY ALL"
    assert rows(cli.db, changed).height == 26
    assert_frame_equal(rows(cli.db, changed), rows(full_db, changed))


def test_the_real_keyless_samples(real_data):
    sample = pl.read_parquet(real_data / "keyless" / "team_box_sample.parquet")
    box = BOX_SCORES.from_file(BOX_SCORES.keyless[0], "sample", sample, 2025)
    assert box.row(0) == (2025, 401767438, 2449, 407, 50, 0, 21)
    sample = pl.read_parquet(real_data / "keyless" / "betting_sample.parquet")
    lines = LINES.from_file(LINES.keyless[0], "sample", sample, 2025)
    assert 0 < lines.height == sample["game_spread_available"].sum() < sample.height


def test_the_warehouse_and_status_say_which_inputs_were_used(full_db, league_db):
    assert Cli(full_db).json("status")[0]["inputs"] == "; ".join(
        f"{name} 2024-2025" for name in ("FCS games", "box scores", "coaches", "recruiting", "rest")
    )
    assert rows(full_db, "SELECT recruiting_teams, new_coaches FROM season_inputs WHERE season = 2025").row(0) == (
        134,
        26,
    )
    # In that league only a postseason game has one side better rested, and 2025 has none yet.
    assert Cli(league_db).json("status")[0]["inputs"] == "rest 2023-2024"


def test_a_weekly_refresh_costs_at_most_ten_calls(full, server):
    server.games = cut_off(GAMES, 2025, 8)
    server.feeds = feeds_of(server.games)
    fetch(full.db, 2025, allow_shrink=True)
    server.games, server.feeds = GAMES, feeds_of(GAMES)
    server.requests.clear()
    assert "Kept" not in full("refresh", "--season", 2025).succeeds().err
    assert len(server.requests) <= 10
    assert (
        rows(full.db, "FROM box_scores WHERE season = 2025").height
        == server.feeds["box_scores"].filter(season=2025).height
    )


def test_a_failed_feed_keeps_what_is_stored(full, full_db, server):
    with duckdb.connect(full.db) as connection:
        connection.execute("UPDATE fetches SET is_due = true WHERE week = 9")
    server.outages |= {feed.route: loopback.SERVER_ERROR for feed in FEEDS}
    assert "box scores of 2025 were not loaded" in full("refresh", "--season", 2025).succeeds().err
    assert full.json("top") == Cli(full_db).json("top")


def test_a_feeds_file_that_is_not_there_yet_holds_back_no_earlier_season(cli, server):
    server.games, server.feeds = GAMES, feeds_of(GAMES.filter(pl.col("season") < 2025))
    said = cli("backfill", "2024-2025", "--source", "sportsdataverse").succeeds().err
    assert "lacks the box scores of 2025" in said
    assert cli.json("status")[0]["inputs"] == (
        "FCS games 2024-2025; box scores 2024; coaches 2024; recruiting 2024; rest 2024-2025"
    )
    backtest = cli("backtest", "2024-2025", "--source", "sportsdataverse").succeeds()
    assert "The box scores of 2025 are left out" in backtest.err


@pytest.mark.slow
def test_a_backfill_resumes_where_a_spent_quota_stopped_it(cli, server):
    server.games = with_fcs_games(2022, 2024)
    server.lines, server.polls, server.feeds = SPREADS, polls_of(server.games), feeds_of(server.games)
    server.faults.extend([loopback.Reply()] * 2 + [loopback.QUOTA_SPENT])
    cli("backfill", "2023-2024").fails("quota")
    server.requests.clear()
    server.outages["/coaches"] = loopback.QUOTA_SPENT
    cli("backfill", "2023-2024").succeeds()
    assert not {2023, 2024} & set(server.seasons_asked())
    server.requests.clear()
    server.outages.clear()
    cli("backfill", "2023-2024").succeeds()
    assert {request.path for request in server.requests} == {"/coaches"}


def test_the_fcs_changes_no_documented_row_or_week(full_db, league_db):
    for table in (
        "games",
        "fbs_games",
        "(SELECT season, game_id, week FROM predictions)",
        "(SELECT season, team_id, week, wins, lrmc_rating FROM ratings)",
    ):
        sql = f"FROM {table} WHERE season = 2024 ORDER BY ALL"
        assert_frame_equal(*(rows(db, sql).drop("lrmc_rating", strict=False) for db in (full_db, league_db)))
    assert (
        rows(
            full_db,
            "SELECT DISTINCT week FROM all_games ANTI JOIN games USING (game_id) WHERE season_type = 'postseason'",
        ).item()
        == 13
    )


def test_the_commands_know_the_fcs(full_db, league_db):
    read = Cli(full_db)
    top = read.json("top", "--division", "fcs", "-n", 200)
    assert [row["rank"] for row in top] == list(range(1, 111))
    assert top[0]["wins"] + top[0]["losses"] >= 9
    assert "Rank in the FCS" in read("team", top[0]["team"]).succeeds().out
    assert len(read.json("predict", "--division", "fcs")) == 55
    assert read.json("predict", top[0]["team"], top[-1]["team"])[0]["home_margin"] > 20
    Cli(league_db)("top", "--division", "fcs").fails("FCS is not rated")


def test_offense_and_defense_add_up_and_give_the_projected_score(full_db):
    assert rows(full_db, "SELECT max(abs(offense + defense - rating)) FROM all_ratings").item() < 1e-9
    sql = """
        SELECT max(abs(home_score - (mean_total / 2 + home.offense - away.defense + (home_edge + rest) / 2)))
        FROM (
            SELECT *, (
                SELECT coalesce(sum(if(team_id = home_team_id, points, -points)), 0) FROM game_parts AS parts
                WHERE parts.game_id = predictions.game_id AND part = 'rest'
            ) AS rest
            FROM predictions
        ) AS game
        JOIN rated_weeks AS rated ON rated.season = game.season AND rated.week = rating_week
        JOIN all_ratings AS home ON (home.season, home.week, home.team_id) = (game.season, rating_week, home_team_id)
        JOIN all_ratings AS away ON (away.season, away.week, away.team_id) = (game.season, rating_week, away_team_id)
        WHERE NOT neutral_site AND least(home_score, away_score) > 0
    """
    assert rows(full_db, sql).item() < 1e-9


def test_explanations_stay_exact(full_db):
    parts = "SELECT team_id, sum(contribution) AS total FROM rating_parts(2025, 9, with_fcs := true) GROUP BY 1"
    teams = rows(full_db, f"FROM ({parts}) JOIN (FROM all_ratings WHERE season = 2025 AND week = 9) USING (team_id)")
    added = "from_past_seasons + coalesce(from_recruiting, 0) + coalesce(from_new_coach, 0)"
    assert teams["total"].to_list() == pytest.approx(teams["rating"].to_list(), abs=1e-6)
    assert (
        rows(
            full_db,
            f"SELECT max(abs({added} - prior)) FROM priors",
        ).item()
        < 1e-9
    )
    team = rows(full_db, "SELECT team FROM priors WHERE season = 2025 AND from_new_coach < 0")["team"][0]
    shown = Cli(full_db)("team", team).succeeds().out
    assert all(words in shown for words in ("Box score", "Last season", "Recruiting", "A new head coach"))


def test_whatif_with_the_true_score_moves_nobody(full_db):
    game, score = rows(
        full_db, "SELECT game_id, home_points || '-' || away_points FROM fbs_games WHERE season = 2025"
    ).row(0)
    moves = Cli(full_db).json("whatif", "--game", game, "--score", score)
    stored = dict(rows(full_db, "SELECT team_id, rating FROM ratings WHERE season = 2025").rows())
    assert {row["team_id"]: row["rating"] for row in moves} == pytest.approx(stored)


def test_backtest_scores_totals_the_spread_and_an_analysts_own_forecasts(full_db, tmp_path):
    read, file = Cli(full_db), tmp_path / "mine.csv"
    games = rows(full_db, "FROM scorecard SEMI JOIN fbs_games USING (game_id) WHERE season = 2024 AND week < 6")
    games.select("game_id", home_margin=pl.col("home_points") - pl.col("away_points") + 0.5).write_csv(file)
    overall = {
        row["system"]: row for row in read.json("backtest", 2024, "--forecasts", file) if row["breakdown"] == "overall"
    }
    assert {row["games"] for row in overall.values()} == {games.height}
    assert (overall["yours"]["mae"], overall["yours"]["spread_losses"]) == (0.5, 0)
    assert overall["rating"]["total_mae"] == pytest.approx(
        (games["home_points"] + games["away_points"] - games["total_points"]).abs().mean()
    )
    covered = ((games["home_margin"] > 3) == (games["home_points"] - games["away_points"] > 3)).filter(
        games["home_points"] - games["away_points"] != 3
    )
    assert (overall["rating"]["spread_wins"], overall["rating"]["spread_losses"]) == (covered.sum(), (~covered).sum())
    file.write_text("game_id,home_margin\n1,3\n")
    read("backtest", 2024, "--forecasts", file).fails("None of the forecasts")
