"""Both network sources, over real HTTP against the loopback server."""

import logging
import traceback

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from source_samples import GAMES, frame, game

import loopback
from loopback import Loopback, Reply, api_rows, json_reply, parquet_bytes, season_file, season_frame
from lrmc.errors import LrmcError, TransientError
from lrmc.sources import open_source
from lrmc.sources.feeds import network
from lrmc.sources.feeds.optional import COACHES, LINES, POLLS
from lrmc.sources.schemas import RAW_GAMES

BOTH = pytest.mark.parametrize("name", ["cfbd", "sportsdataverse"])


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(network, "BACKOFF_SECONDS", 0.001)


@pytest.fixture
def server():
    with Loopback(GAMES) as server:
        yield server


def source(server, name="cfbd", **changes):
    settings = {
        "api_key": server.api_key,
        "cfbd_url": server.cfbd_url,
        "sportsdataverse_url": server.sportsdataverse_url,
    }
    return open_source(name, **settings | changes)


def failure(server, name="cfbd", **changes):
    with pytest.raises(LrmcError) as caught:
        source(server, name, **changes).games(2024)
    return caught.value


def games_reply(name, games, without=()):
    if name == "cfbd":
        return json_reply([{k: v for k, v in row.items() if not k.endswith(without)} for row in api_rows(games)])
    columns = [column for column in season_frame(games).columns if not column.title().endswith(without)]
    return Reply(200, parquet_bytes(season_frame(games).select(columns)))


def test_the_key_picks_the_default(server):
    assert source(server, None).name == "cfbd"
    assert source(server, None, api_key=" ").name == "sportsdataverse"
    assert not source(server).is_local
    assert "needs a key in CFBD_API_KEY" in str(failure(server, api_key=None))
    assert "not a web address" in str(failure(server, cfbd_url="127.0.0.1"))
    assert server.requests == []


def test_api_games_take_one_request(server):
    lower = game(9, home_classification="ii", away_classification="ii")
    server.games = pl.concat([GAMES, frame(lower, game(10, season=2023))])
    assert_frame_equal(source(server).games(2024), server.games.filter(season=2024))
    assert [request.query for request in server.requests] == [{"year": "2024", "seasonType": "both"}]


def test_season_file_follows_its_redirect_without_the_key(server):
    cancelled = game(9, completed=False, cancelled=True, home_classification=None, season_type="offseason")
    server.games = pl.concat([GAMES, frame(cancelled)])
    files = source(server, "sportsdataverse")
    without_elo = server.games.with_columns(pl.col("^.*_elo$") + None)
    assert_frame_equal(files.games(2024), without_elo)
    assert [request.authorization for request in server.requests] == [None, None]


def test_an_undecided_bowl_does_not_stop_the_season(server):
    bowl = game(9, completed=False, home_points=None, away_points=None, away_team=None, away_team_id=-2)
    server.games = pl.concat([GAMES, frame(bowl)])
    games = source(server, "sportsdataverse").games(2024)
    assert games["away_team"][-1] == "TBD"
    assert games["away_team_id"][:3].to_list() == [2, 4, 3]


@BOTH
def test_an_absent_season_is_empty(server, name):
    assert_frame_equal(source(server, name).games(1999), RAW_GAMES.to_frame())


def test_lines_and_polls(server):
    lines = [(1, 2024, "Book", -3.5), (1, 2024, "Other Book", 0.0), (2, 2024, "Book", None)]
    polls = [(2024, "regular", 9, poll, 1, 2, "Kaua'i") for poll in ("AP", "Coaches", "CFP", "FCS Coaches Poll")]
    server.lines = pl.DataFrame(lines, schema=loopback.SPREADS, orient="row")
    server.polls = pl.DataFrame(polls, schema=POLLS.empty().schema, orient="row")
    assert source(server).feed(LINES, 2024).rows() == [(1, 2024, 1.75, 2, 50.5)]
    assert_frame_equal(source(server).feed(POLLS, 2024), server.polls[:3])
    assert_frame_equal(source(server).feed(LINES, 1999), LINES.empty())
    assert_frame_equal(source(server).feed(POLLS, 1999), POLLS.empty())


def offers(*rows):
    """Each a game, its spread and its total. A game's first is the betting file's."""
    lines = pl.DataFrame(rows, {"game_id": pl.Int64, "spread": pl.Float64, "over_under": pl.Float64}, orient="row")
    return lines.with_columns(season=2024, provider=pl.lit("Book"))


def keyless_lines(server):
    return source(server, "sportsdataverse").feed(LINES, 2024).drop("season", "providers").sort("game_id").rows()


def test_a_made_up_total_is_not_stored(server):
    server.lines = offers((1, -3, 48), (2, 7, None))
    assert keyless_lines(server) == [(1, 3, 48), (2, -7, None)]


@pytest.mark.parametrize(
    ("absent", "lines"),
    [
        (None, [(1, 3, 48), (2, -7, 60), (3, -2.5, 44.5)]),
        ("betting", [(1, 4, 49), (3, -2.5, 44.5)]),
        ("cfb_matchup_line", [(1, 3, 48), (2, -7, 60)]),
    ],
)
def test_the_betting_file_wins_and_either_file_of_lines_may_be_absent(server, absent, lines):
    """Game 2 is against the FCS, and game 3 is to come."""
    server.lines = offers((1, -3, 48), (1, -5, 50), (2, 7, 60), (3, 2, 44), (3, 2.5, 44.5), (3, 2.5, 44.5))
    server.outages[f"/objects/{absent}_2024.parquet"] = loopback.NOT_FOUND
    assert keyless_lines(server) == lines


@pytest.mark.parametrize(("other", "total"), [(41, 41), (55.5, 55.5), (None, None)])
def test_the_matchup_files_total_stands_in_for_a_made_up_one(server, other, total):
    server.lines = offers((1, -3, None), (1, -5, other))
    assert keyless_lines(server) == [(1, 3, total)]


def test_keyless_coaches_are_one_a_team_from_the_file_that_the_lines_fetched(server):
    jobs = [(2023, 1, "Old", 12), (2024, 1, "Old", 2), (2024, 1, "Interim", 10), (2024, 3, "New", 12)]
    server.feeds = {"coaches": pl.DataFrame(jobs, COACHES.empty().schema, orient="row")}
    files = source(server, "sportsdataverse")
    files.feed(LINES, 2024)
    server.requests.clear()
    assert files.feed(COACHES, 2024).sort("team_id").rows() == [(2024, 1, "A Old", 0), (2024, 3, "A New", 0)]
    assert server.requests == []
    assert [files.has(season, COACHES) for season in (2014, 2015)] == [False, True]


def test_no_matchup_file_is_asked_for_before_its_first_season(server):
    source(server, "sportsdataverse").feed(LINES, 2014)
    assert [request.path for request in server.requests] == ["/releases/espn_cfb_betting/betting_2014.parquet"]


@pytest.mark.parametrize(
    "bad",
    [
        {"id": 2, "season": 2024, "lines": [{"spread": "NaN"}]},
        {"id": 2, "season": 2024, "lines": [{"spread": "pick"}]},
        {"id": 2, "season": 2023, "lines": [{"spread": 3}]},
        {"id": 2, "season": 2024},
        {"id": "two", "season": 2024, "lines": [{"spread": 3}]},
        None,
    ],
)
def test_a_bad_row_of_a_feed_costs_that_row_and_is_named(server, caplog, bad):
    good = {"id": 1, "season": 2024, "lines": [{"spread": "NaN"}, {"spread": -3}]}
    server.outage = json_reply([bad, good])
    assert source(server).feed(LINES, 2024).select("game_id", "market_home_margin").rows() == [(1, 3)]
    assert "Left out of CollegeFootballData's reply to /lines for 2024" in caplog.text
    server.outage = json_reply([bad])
    with pytest.raises(LrmcError):
        source(server).feed(LINES, 2024)


def test_a_keyless_game_with_a_final_status_and_a_score_is_finished_whatever_its_flag(server):
    file = season_frame(GAMES).with_columns(completed=pl.Series([False, None, False]))
    unscored = file.with_columns(home_points=pl.when(pl.col("game_id") != 3).then("home_points"))
    server.outage = Reply(200, parquet_bytes(unscored))
    assert source(server, "sportsdataverse").games(2024)["completed"].to_list() == [True, True, False]


def test_new_fields_and_classifications_load(server):
    classes = ["ii/iii", "NAIA", None]
    games = frame(*(game(number, away_classification=value) for number, value in enumerate(classes, 1)))
    server.faults.append(json_reply([row | {"weather": {"wind": [3]}} for row in api_rows(games)]))
    assert source(server).games(2024)["away_classification"].to_list() == ["ii/iii", "naia", None]


@BOTH
def test_faulty_games_reach_the_model_untouched(server, name):
    server.games = frame(
        game(1, home_points=None),
        game(2, home_points=-3),
        game(3, 1, 1, away_team="San Tomé"),
        game(4, completed=False),
        game(5, home_points=0, away_points=0),
        game(6, season_type="spring_regular"),
    )
    assert_frame_equal(source(server, name).games(2024).drop("^.*_elo$"), server.games.drop("^.*_elo$"))


@BOTH
@pytest.mark.parametrize(
    ("games", "without", "message"),
    [
        (GAMES, ("Points",), "lacks the fields home_points, away_points"),
        (GAMES, ("Team",), "lacks the fields home_team, away_team"),
        (GAMES, ("Classification", "Division"), "none with an FBS side"),
        (frame(game(1), game(2, season=2023)), (), "should hold season 2024, but holds season 2023"),
    ],
)
def test_a_reply_of_the_wrong_shape_fails(server, name, games, without, message):
    server.outage = games_reply(name, games, without)
    assert message in str(failure(server, name))
    assert len(server.requests) == 1


@pytest.mark.parametrize("document", [[{}], [None], {"message": "Moved"}, None])
def test_only_an_empty_list_is_an_empty_season(server, document):
    server.outage = json_reply(document)
    assert "reply to /games for 2024" in str(failure(server))


@BOTH
def test_html_and_half_a_body_fail(server, name):
    whole = games_reply(name, GAMES).body
    server.faults.extend([loopback.HTML_PAGE, Reply(200, whole[:-40]), Reply(200, b"")])
    assert "is an HTML page" in str(failure(server, name))
    assert "cut short" in str(failure(server, name))
    assert "cut short" in str(failure(server, name))


@BOTH
@pytest.mark.parametrize(
    "faults",
    [
        [loopback.TOO_MANY_REQUESTS] * 2,
        [loopback.SERVER_ERROR, loopback.BAD_GATEWAY],
        [loopback.HANG_UP, Reply(503, headers={"Retry-After": "3600"})],
        [Reply(200, season_file(GAMES), is_cut_short=True), Reply(502, b"gateway", is_cut_short=True)],
    ],
)
def test_passing_faults_are_retried(server, name, faults):
    server.faults.extend(faults)
    assert source(server, name).games(2024).height == 3
    assert len(server.requests) == (3 if name == "cfbd" else 4)


@BOTH
@pytest.mark.parametrize(
    ("outage", "message"),
    [
        (loopback.UNAVAILABLE, "HTTP 503: Please try again later"),
        (loopback.TOO_MANY_REQUESTS, "HTTP 429: Too Many Requests"),
        (loopback.HANG_UP, "could not be fetched"),
        (Reply(200, b"[]" * 50, is_cut_short=True), "cut short"),
    ],
)
def test_a_lasting_outage_is_a_transient_error(server, name, outage, message):
    server.outage = outage
    error = failure(server, name)
    assert isinstance(error, TransientError)
    assert message in str(error)
    assert len(server.requests) == network.ATTEMPTS


@BOTH
def test_a_silent_server_times_out(server, name, monkeypatch):
    monkeypatch.setattr(network, "TIMEOUT_SECONDS", (5.0, 0.03))
    server.outage = loopback.slow(60)
    error = failure(server, name)
    assert isinstance(error, TransientError)
    assert "timed out" in str(error)


def test_the_waits_double_and_end(server, monkeypatch):
    waits = []
    monkeypatch.setattr(network, "BACKOFF_SECONDS", 1.0)
    monkeypatch.setattr("time.sleep", waits.append)
    server.outage = loopback.SERVER_ERROR
    failure(server)
    assert waits == [1, 2, 4, 8]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (loopback.QUOTA_SPENT, "Monthly call quota exceeded"),
        (json_reply({"message": "Validation Failed", "details": {"year": "bad"}}, 400), "Failed {'year'"),
        (json_reply({"message": "This account is blacklisted"}, 401), "blacklisted"),
        (Reply(404), "HTTP 404"),
    ],
)
def test_refusals_are_not_retried(server, reply, message):
    server.outage = reply
    error = failure(server)
    assert not isinstance(error, TransientError)
    assert message in str(error)
    assert len(server.requests) == 1


@BOTH
def test_a_redirect_loop_ends(server, name):
    server.outage = loopback.redirect("/again")
    assert "too many redirects" in str(failure(server, name))
    assert len(server.requests) == 6


def test_a_wrong_key_is_explained(server):
    message = str(failure(server, api_key="not-the-right-key"))
    assert "Unauthorized" in message
    assert "CFBD_API_KEY" in message


@pytest.mark.parametrize("spelling", [" {}\n", "Bearer {}"])
def test_a_pasted_key_is_tidied(server, spelling):
    assert source(server, api_key=spelling.format(server.api_key)).games(2024).height == 3


@pytest.mark.parametrize("key", ["hush\nhush", "hush hush", "hush\N{RIGHT DOUBLE QUOTATION MARK}"])
def test_an_illegal_key_is_refused_unprinted(server, key):
    assert "hush" not in str(failure(server, api_key=key))
    assert server.requests == []


@pytest.mark.parametrize("status", [200, 400, 401, 500])
@pytest.mark.parametrize("echo", ['{"message": "bad KEY"}', '{"message": "bad ESCAPED"}', "x" * 290 + "KEY"])
def test_an_echoed_key_is_never_shown(server, caplog, status, echo):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "urllib3")
    body = echo.replace("KEY", server.api_key).replace("ESCAPED", server.api_key.replace("/", r"\/"))
    server.outage = Reply(status, body.encode())
    error = failure(server)
    shown = "".join(traceback.format_exception(error)) + repr(error.__context__) + caplog.text
    assert server.api_key[:10] not in shown + repr(source(server))


def test_the_key_does_not_follow_a_redirect_elsewhere(server):
    with Loopback(GAMES) as elsewhere:
        server.faults.append(loopback.redirect(f"{elsewhere.cfbd_url}/games?year=2024"))
        assert "HTTP 401" in str(failure(server))
        assert [request.authorization for request in elsewhere.requests] == [None]


def test_opening_again_adds_no_log_handler(server):
    source(server)
    handlers = list(logging.getLogger("urllib3").handlers)
    source(server)
    assert logging.getLogger("urllib3").handlers == handlers
