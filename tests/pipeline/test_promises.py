"""Whatever happens, one bad reply loses no result, and two sound refreshes leave what a fresh warehouse holds."""

import shutil
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from itertools import count

import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test
from polars.testing import assert_frame_equal

from lrmc.clock import running_season, season_closes
from lrmc.errors import LrmcError
from lrmc.ingest import plan
from lrmc.ingest.plan import Request
from lrmc.settings import Settings
from lrmc.warehouse.publishing import publish
from lrmc.warehouse.reading import work_folder
from lrmc_assets.runtime.running import catch_up, open_warehouse
from small_world import FAULTS, ID, SEASONS, SWAP, TABLES, World, WorldSource
from support import COMPUTED_TABLES, Cli, changed, load, set_clock

pytestmark = pytest.mark.integration

STARTS = [datetime(2010, 8, 21, 14), datetime(2010, 9, 12, 14), datetime(2011, 9, 5, 14)]
SEASON_STATES = "(SELECT season, source, is_absent, is_finished, is_rated FROM seasons)"
FETCHED = [*TABLES, "corrections", "kept_rows", SEASON_STATES]
SOURCES = st.sampled_from(["cfbd", "files"])
# A table, how many seasons back, a kind and its size. Games go wrong as often as all the feeds together.
A_FAULT = st.tuples(
    st.just("raw_games") | st.sampled_from(TABLES),
    st.sampled_from([0, 0, 1]),
    st.sampled_from(FAULTS),
    st.integers(0, 3),
)


class Promises(RuleBasedStateMachine):
    """Drives the ingest layer directly. Each sequence ends with the two sound refreshes."""

    compared = FETCHED

    def __init__(self, folder, empty, monkeypatch):
        super().__init__()
        self.folder, self.empty, self.monkeypatch, self.files = folder, empty, monkeypatch, ExitStack()
        self.world = None

    @initialize(now=st.sampled_from(STARTS), source=SOURCES, fault=st.none() | A_FAULT)
    def start(self, now, source, fault):
        self.world, self.source, self.corrections = World(now), source, None
        self.rated, self.published_rated = set(), set()
        self.time_passes(0)
        self.live = self.open("live")
        self.run_with(fault, [running_season()], reload=True)

    @rule(days=st.sampled_from([0.1, 1, 1, 7, 7, 20, 150]))
    def time_passes(self, days):
        is_near_the_end = self.world.now + timedelta(days=days) > datetime(SEASONS[-1] + 1, 6, 1)
        self.world.now += timedelta(days=1 if is_near_the_end else days)
        if self.world.now.month == 8:  # by the 21st, a source has the schedule
            self.world.now = self.world.now.replace(day=max(self.world.now.day, 21))
        set_clock(self.monkeypatch, self.world.now)

    @rule()
    def the_next_august_comes(self):
        self.time_passes((datetime(running_season() + 1, 8, 22) - self.world.now).days)

    @rule(days=st.sampled_from([0, 1, 7]))
    def refresh(self, days):
        self.time_passes(days)
        self.run(self.live, [running_season()], reload=True)

    @rule(fault=st.none() | A_FAULT, back=st.integers(0, 2), length=st.integers(1, 2), reload=st.booleans())
    def backfill(self, fault, back, length, reload):
        first = max(running_season() - back, SEASONS[0])
        self.run_with(fault, list(range(first, min(first + length, running_season() + 1))), reload)

    @rule(days=st.sampled_from([0, 1, 7]), fault=A_FAULT)
    def a_bad_refresh(self, days, fault):
        self.time_passes(days)
        self.run_with(fault, [running_season()], reload=True)

    @rule(kind=st.sampled_from(["short", "stale"]), size=st.integers(0, 3))
    def results_go_missing_overnight(self, kind, size):
        self.refresh(days=7)
        self.a_bad_refresh(days=1, fault=("raw_games", 0, kind, size))

    @precondition(lambda self: self.world.now < season_closes(running_season()))
    @rule(number=st.integers(0, 28), change=st.sampled_from(["score", "site", "sides"]))
    def a_game_changes(self, number, change):
        values = {"score": {"home_points": 77}, "site": {"neutral_site": ~pl.col("neutral_site")}, "sides": SWAP}
        self.world.games = changed(self.world.games, running_season() * 100 + number == ID, **values[change])

    @rule(source=SOURCES)
    def the_source_changes(self, source):
        self.source = source

    @rule(number=st.integers(0, 6), back=st.integers(0, 1))
    def a_correction(self, number, back):
        game = self.world.games.filter(game_id=(running_season() - back) * 100 + number)
        self.corrections = self.folder / "corrections.csv"
        game.select("game_id", "home_team", home_points=9, away_points=6).write_csv(self.corrections)

    @precondition(lambda self: self.rated)
    @rule()
    def publish(self):
        list(catch_up(self.live))
        publish(self.live)
        self.published_rated = set(self.rated)

    @precondition(lambda self: self.published_rated)
    @rule()
    def the_working_folder_is_deleted(self):
        self.files.close()
        shutil.rmtree(work_folder(self.folder / "live.duckdb"))
        self.live, self.rated, self.world.results_listed = self.open("live"), set(self.published_rated), {}

    def teardown(self):
        with self.files:
            if self.world:
                self.refresh(days=1)
                self.refresh(days=1)
                self.assert_as_fresh()
        shutil.rmtree(self.folder)

    def open(self, name):
        db = self.folder / f"{name}.duckdb"
        work_folder(db).mkdir(parents=True)
        if not db.exists():
            shutil.copy(self.empty, work_folder(db) / db.name)
        return self.files.enter_context(open_warehouse(db))

    def run(self, warehouse, seasons, reload=False):
        load(warehouse, WorldSource(self.world, self.source), Request(seasons, reload, corrections=self.corrections))
        self.rated |= set(seasons)

    def run_with(self, fault, seasons, reload):
        """The first promise: a true result that the last reply had, and that was stored, is still stored."""
        true = set(self.world.games.filter(pl.col("kickoff") < self.world.now - timedelta(hours=4))["game_id"])
        before = self.results() & true & set().union(*self.world.results_listed.values())
        self.world.fault = fault and (fault[0], seasons[-1] - fault[1], *fault[2:])
        with suppress(*[LrmcError] if fault else []):
            self.run(self.live, seasons, reload)
        self.world.fault = None
        assert before <= self.results()

    def results(self):
        return set(self.table(self.live, "raw_games").filter("completed")["game_id"])

    def table(self, warehouse, name):
        return pl.DataFrame(warehouse.connection.sql(f"FROM {name} ORDER BY ALL"))

    def assert_as_fresh(self):
        fresh = self.open("fresh")
        self.run(fresh, sorted(self.rated))
        for warehouse in (self.live, fresh) if self.compared != FETCHED else ():
            list(catch_up(warehouse))
        for name in self.compared:
            assert_frame_equal(self.table(self.live, name), self.table(fresh, name), rel_tol=1e-9, abs_tol=1e-9)
        assert self.table(self.live, "fetches")["problem"].count() == 0


class PromisesInEveryTable(Promises):
    compared = (*FETCHED, *COMPUTED_TABLES)


class PromisesOfTheCommand(PromisesInEveryTable):
    """Each run is `lrmc refresh` or `lrmc backfill`, and publishes."""

    def run(self, warehouse, seasons, reload=False):
        self.files.close()
        self.monkeypatch.setattr(Settings, "open_source", lambda *_: WorldSource(self.world, self.source))
        cli, options = Cli(warehouse.db), ["--corrections", self.corrections] if self.corrections else []
        ranges = (
            [[seasons[0], seasons[-1]]]
            if seasons[-1] - seasons[0] < len(seasons)
            else zip(seasons, seasons, strict=True)
        )
        for first, last in ranges:
            words = ["backfill", f"{first}-{last}", *["--reload"] * reload]
            outcome = cli(*(["refresh"] if reload and first == running_season() else words), *options)
            warehouse.close()
            if outcome.code:
                raise LrmcError(outcome.err)
        self.rated |= set(seasons)
        self.published_rated = set(self.rated)

    def table(self, warehouse, name):
        try:
            return super().table(warehouse, name)
        finally:
            warehouse.close()

    def publish(self):
        """Each run has."""


def check(machine, sequences, number, tmp_path, monkeypatch):
    # So that the API's second looks never wait for calls to spare. test_fetching.py has that limit.
    monkeypatch.setattr(plan, "CALLS_A_REFRESH", 1000)
    with open_warehouse(tmp_path / "empty.duckdb") as empty:
        folders = (tmp_path / str(each) for each in count())
    make = seed(number)(lambda: machine(next(folders), empty.path, monkeypatch))
    options = settings(
        max_examples=sequences,
        stateful_step_count=12,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(make, settings=options)


@pytest.mark.parametrize(("machine", "sequences"), [(Promises, 20), (PromisesInEveryTable, 10)])
def test_the_promises(machine, sequences, tmp_path, monkeypatch):
    check(machine, sequences, sequences, tmp_path, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(100, 110))
def test_the_promises_in_thousands_of_sequences(number, tmp_path, monkeypatch):
    check(Promises if number % 5 else PromisesInEveryTable, 200, number, tmp_path, monkeypatch)


@pytest.mark.slow
def test_the_promises_through_the_command(tmp_path, monkeypatch):
    check(PromisesOfTheCommand, 6, 1, tmp_path, monkeypatch)
