"""A season, week by week, through the real schedule and daemon. Their clocks are moved to each Sunday."""

import os
import sys
import time
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import polars as pl
import pytest

import loopback
from loopback import Loopback
from support import Cli, assert_same_numbers, changed, league, rows, serving, unplayed, wait_for

pytestmark = [pytest.mark.slow(minutes=4), pytest.mark.usefixtures("all_simulations")]

# Only Dagster's own clock moves, through the hooks that its tests use: gRPC fails if the process's does.
# The scheduler looks at it each second, rather than each minute.
MOVED_CLOCK = """
import datetime, pathlib, time
from dagster import _daemon, _time  # the scheduler cannot be imported before the daemon
from dagster._scheduler import scheduler
assert _time._mockable_get_current_timestamp and _time._mockable_get_current_datetime
assert scheduler._get_next_scheduler_iteration_time
offset = pathlib.Path(__file__).with_name("offset")
_time._mockable_get_current_timestamp = lambda: time.time() + float(offset.read_text())
_time._mockable_get_current_datetime = lambda: datetime.datetime.fromtimestamp(
    _time._mockable_get_current_timestamp(), datetime.UTC
)
scheduler._get_next_scheduler_iteration_time = lambda start: start + 1
"""
FIRST_SUNDAY = datetime(2024, 9, 1, 10, tzinfo=ZoneInfo("America/New_York"))
CORRECTION_WEEK, PASSING_OUTAGE_WEEK, LASTING_OUTAGE_WEEK = 6, 3, 8
# It is restarted after a failure and after a success.
STARTING_WEEKS = 1, LASTING_OUTAGE_WEEK + 1, 15


def as_known(games, week):
    """Title games and bowls are listed once the week before them is over."""
    next_saturday = datetime(2024, 8, 31) + timedelta(weeks=week)
    is_earned = (pl.col("week") == 14) | (pl.col("season_type") == "postseason")
    listed = games.filter(~is_earned | (pl.col("kickoff") < next_saturday + timedelta(days=1)))
    known = unplayed(listed, pl.col("kickoff") > next_saturday)
    return changed(known, (pl.col("game_id") == 202400000) & (week < CORRECTION_WEEK), home_points=1)


def move_clock(folder, week):
    """The daemon must see the first tick come; later it catches up on one just missed."""
    now = FIRST_SUNDAY + timedelta(weeks=week - 1, seconds=-30 if week == 1 else 5)
    (folder / "next offset").write_text(str(now.timestamp() - time.time()))
    (folder / "next offset").replace(folder / "offset")


def have_ended(ask, count):
    runs = ask("{ runsOrError { ... on Runs { results { status } } } }")["runsOrError"]["results"]
    return len(runs) == count and {run["status"] for run in runs} <= {"SUCCESS", "FAILURE"}


def test_a_replayed_season_ends_equal_to_a_backfill(cli, tmp_path, inbox):
    (tmp_path / "sitecustomize.py").write_text(MOVED_CLOCK)
    games, log = league(2022, 2024), tmp_path / "daemon.log"
    with Loopback() as server, log.open("w") as output:
        settings = {"PYTHONPATH": str(tmp_path), "LRMC_RETRY_SECONDS": "1", "LRMC_SITE": "site"}
        command, environment = [sys.executable, "-m", "lrmc", "ui"], os.environ | server.environment | settings
        with ExitStack() as daemon:
            for week in range(1, 20):
                if week in STARTING_WEEKS:
                    daemon.close()
                server.games = as_known(games, week)
                server.faults.extend([loopback.UNAVAILABLE] * (6 if week == PASSING_OUTAGE_WEEK else 0))
                server.outage = loopback.QUOTA_SPENT if week == LASTING_OUTAGE_WEEK else None
                move_clock(tmp_path, week)
                if week in STARTING_WEEKS:
                    ask = daemon.enter_context(serving(command, env=environment, stdout=output, stderr=output))
                wait_for(partial(have_ended, ask, week))
                assert cli.json("status")[0]["week"] == week - (week == LASTING_OUTAGE_WEEK)
                assert ["quota" in each["message"] for each in inbox.heard] == [True] * (week >= LASTING_OUTAGE_WEEK)

        fresh = Cli(tmp_path / "fresh.duckdb")
        fresh.spawn("backfill", 2024, env=server.environment).succeeds()
        assert_same_numbers(cli.db, fresh.db)
        assert rows(cli.db, "SELECT max(publication) FROM published_ratings").item() == 18
        assert "Final rankings" in (tmp_path / "site" / "index.html").read_text()
        files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
        assert not any(secret.encode() in content for content in files for secret in (server.api_key, inbox.secret))
