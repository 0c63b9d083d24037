"""What the tests share: invented games, and the command as a user runs it."""

import io
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest.mock import patch

import dagster as dg
import polars as pl
import pytest
import urllib3
from polars.testing import assert_frame_equal

import lrmc
from lrmc import clock
from lrmc.cli import main
from lrmc.clock import utc_now
from lrmc.errors import QuotaError
from lrmc.ingest.feeds import load_feed
from lrmc.ingest.games import load_games
from lrmc.ingest.plan import Request, note_reload
from lrmc.model.games.cleaning import clean_games
from lrmc.model.games.season import split_seasons
from lrmc.model.odds import table as odds
from lrmc.settings import Settings, load_settings
from lrmc.sources.feeds.optional import FEEDS
from lrmc.sources.schemas import RAW_GAMES
from lrmc.sources.simulated import SimulatedLeague
from lrmc_assets.build import build_definitions
from lrmc_assets.runtime import graph
from lrmc_assets.runtime.instance import open_instance
from lrmc_assets.runtime.running import catch_up, open_warehouse

ROOT = Path(__file__).parents[1]

COMPUTED_TABLES = [table for step in graph.computed() for table in step.tables]

NO_POLLS = pl.DataFrame(schema={"week": pl.Int32, "poll": pl.String, "poll_rank": pl.Int32, "team_id": pl.Int64})

simulated = cache(SimulatedLeague)

# The product's count. Most tests play far fewer, in any process that they start too.
ALL_SIMULATIONS = odds.SIMULATIONS
_COMMAND = "from lrmc.model.odds import table; table.SIMULATIONS = {simulations}; import lrmc.__main__"


def in_stress(*values):
    """A further case of a test that is dear to run. Only `make stress` tries it."""
    return pytest.param(*values, marks=pytest.mark.slow)


def simulating(count):
    return patch.object(odds, "SIMULATIONS", count)


def league(first, last, seed=1):
    return pl.concat(simulated(seed).games(season) for season in range(first, last + 1))


def seasons_of(raw):
    return split_seasons(clean_games(raw, utc_now()).games)


def game(game_id, home, away, home_points, away_points, *, season=2019, week=1, **changes):
    """A raw row between two teams known by number."""
    row = {
        "game_id": game_id,
        "season": season,
        "week": week,
        "season_type": "regular",
        "kickoff": datetime(season, 8, 31, 19) + timedelta(weeks=week - 1),
        "completed": home_points is not None,
        **dict.fromkeys(["cancelled", "is_postponed", "is_forfeit", "is_time_tbd"], False),
        "neutral_site": False,
    }
    for side, team, points in ("home", home, home_points), ("away", away, away_points):
        row |= {f"{side}_team_id": team, f"{side}_team": f"Team {team}", f"{side}_points": points}
        row[f"{side}_classification"] = "fbs"
    return row | changes


def raw(*games):
    return pl.DataFrame(list(games), schema=RAW_GAMES)


def changed(games, where, /, **values):
    return games.with_columns(
        pl.when(where).then(value if isinstance(value, pl.Expr) else pl.lit(value)).otherwise(name).alias(name)
        for name, value in values.items()
    ).cast(games.schema)


def unplayed(games, where):
    return changed(games, where, completed=False, home_points=None, away_points=None)


def cut_off(games, season, week):
    """The season as it stood after a week of the source's numbering."""
    is_later = (pl.col("week") > week) | (pl.col("season_type") == "postseason")
    return unplayed(games, (pl.col("season") == season) & is_later)


def write_source(folder, games):
    games.write_parquet(folder / "games.parquet")
    return folder / "games.parquet"


def rows(db, sql):
    with lrmc.connect(db) as connection:
        return pl.DataFrame(connection.sql(sql))


def numbers(db, where="true"):
    """Each computed table's rows."""
    with lrmc.connect(db) as connection:
        return {
            table: pl.DataFrame(connection.sql(f"FROM {table} WHERE {where} ORDER BY ALL")) for table in COMPUTED_TABLES
        }


def assert_same_tables(tables, expected):
    for name, its_rows in expected.items():
        assert_frame_equal(tables[name], its_rows, rel_tol=1e-9, abs_tol=1e-9)


def assert_same_numbers(db, other, where="true"):
    assert_same_tables(numbers(db, where), numbers(other, where))


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    def succeeds(self):
        assert self.code == 0, self.err
        return self

    def fails(self, *words):
        assert self.code != 0, self.out
        assert "Traceback" not in self.err, self.err
        assert all(word in self.err for word in words), self.err
        return self

    @property
    def rows(self):
        return json.loads(self.succeeds().out)


@dataclass
class Cli:
    db: Path

    def __call__(self, *arguments):
        """In this process, which saves Dagster's start-up."""
        out, err, code = io.StringIO(), io.StringIO(), 0
        with patch("sys.argv", ["lrmc", *self._with_db(arguments)]), redirect_stdout(out), redirect_stderr(err):
            try:
                main()
            except SystemExit as stop:
                code = stop.code
        return Outcome(code, out.getvalue(), err.getvalue())

    def json(self, *arguments):
        return self(*arguments, "--format", "json").rows

    def start(self, *arguments, env=None, **options):
        return subprocess.Popen(
            [sys.executable, "-c", _COMMAND.format(simulations=odds.SIMULATIONS), *self._with_db(arguments)],
            env={**os.environ, **(env or {})},
            text=True,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options},
        )

    def spawn(self, *arguments, **options):
        return finish(self.start(*arguments, **options))

    def _with_db(self, arguments):
        return [*map(str, arguments), "--db", str(self.db)]


def release(folder, added):
    """The environment in which the command is a later release: the source, with text at the end of some files."""
    packages = "pipeline", "assets", "sql"
    for package in packages:
        shutil.copytree(ROOT / package, folder / package)
    for name, text in added.items():
        with (folder / name).open("a") as file:
            file.write(text)
    return {"PYTHONPATH": os.pathsep.join(str(folder / package) for package in packages)}


def finish(process):
    out, err = process.communicate(timeout=300)
    return Outcome(process.returncode, out, err)


@contextmanager
def serving(command, **options):
    """A Dagster UI on a free port, as a function that asks it a GraphQL query."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]

    def ask(query, **variables):
        body = {"query": query, "variables": variables}
        reply = urllib3.request("POST", f"http://127.0.0.1:{port}/graphql", json=body, retries=False, timeout=60)
        return reply.json()["data"]

    def is_up():
        assert server.poll() is None
        with suppress(urllib3.exceptions.HTTPError):
            return ask("{ assetNodes { id } }")["assetNodes"]

    server = subprocess.Popen([*map(str, command), "--port", str(port)], start_new_session=True, **options)
    try:
        wait_for(is_up)
        yield ask
    finally:
        server.terminate()
        with suppress(subprocess.TimeoutExpired):
            server.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)


@contextmanager
def listening():
    """A webhook, and a proxy that refuses. It keeps what each was asked."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.end_headers()

        def do_CONNECT(self):
            server.heard.append((self.path, self.headers["Proxy-Authorization"]))
            self.send_error(403)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.heard, server.status, server.secret = [], 200, "hook-secret-123"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.url = f"json://127.0.0.1:{server.server_port}/{server.secret}"
        yield server
        server.shutdown()


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.3)
    return result


def materialize(db, source, first="2025", last=None, only=None, tags=None, **options):
    """A run as the UI starts one: of the whole job, or of `only` some assets, with their checks."""
    job = build_definitions(Settings(db=db, source=source and str(source), retry_seconds=0)).resolve_job_def(
        "rate_seasons"
    )
    if only:
        job = job.get_subset(asset_selection={dg.AssetKey(name) for name in only})
    seasons = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last or first}
    with open_instance(db) as instance:
        return job.execute_in_process(instance=instance, tags=seasons | (tags or {}), raise_on_error=False, **options)


def cause(result):
    return result.get_step_failure_events()[0].step_failure_data.user_failure_data.description


def set_clock(monkeypatch, moment):
    class Stopped(datetime):
        @classmethod
        def now(cls, zone):
            return moment.replace(tzinfo=zone)

    monkeypatch.setattr(clock, "datetime", Stopped)


class InMemory:
    """A source that is treated as one on the network. `feeds` has rows by table."""

    name, is_local, charges_by_week = "memory", False, False

    def __init__(self, games, feeds):
        self._games, self._feeds = games, feeds

    def has(self, season, feed=None):
        return season >= self._games["season"].min() and (feed is None or feed.table in self._feeds)

    def games(self, season):
        return self._games.filter(season=season)

    def feed(self, feed, season, weeks):
        return self._feeds.get(feed.table, feed.empty()).filter(season=season)


def load(warehouse, source, request):
    """A run's fetching, without Dagster or its checks."""
    note_reload(warehouse, "raw_games", request)
    with warehouse.transaction():
        try:
            load_games(warehouse, source, request)
        except QuotaError as spent:
            quota = spent
        else:
            return [load_feed(warehouse, feed, source, request) for feed in FEEDS]
    raise quota


def fetch(db, season, source="cfbd", **options):
    """A refresh's fetching alone, for a test that is about nothing else. It leaves the rows in the working file."""
    with open_warehouse(db) as warehouse:
        load(warehouse, load_settings(source=source).open_source(), Request([season], reload=True, **options))


def working_rows(db, sql):
    with open_warehouse(db) as warehouse:
        return pl.DataFrame(warehouse.connection.sql(sql))


def refresh(warehouse, source, season):
    """A run's work on the working file, without Dagster or a publish."""
    load(warehouse, source, Request([season], reload=True))
    list(catch_up(warehouse))
