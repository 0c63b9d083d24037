"""Whatever happens, one bad reply loses no result, and two sound refreshes leave what a fresh warehouse holds.

Histories are drawn first and played afterwards. Most begin as another does, and what they share is played once.
"""

import shutil
from contextlib import ExitStack, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache
from itertools import count, product

import polars as pl
import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from lrmc.clock import running_season, season_closes
from lrmc.errors import LrmcError
from lrmc.ingest import plan
from lrmc.ingest.plan import Request
from lrmc.settings import Settings
from lrmc.warehouse.publishing import publish
from lrmc.warehouse.reading import work_folder
from lrmc_assets.runtime.running import catch_up, open_warehouse
from small_world import FAULTS, GAME, ID, SEASONS, SWAP, TABLES, World, WorldSource, true_games
from support import COMPUTED_TABLES, Cli, assert_same_tables, changed, in_stress, load, set_clock

pytestmark = pytest.mark.integration

STARTS = [datetime(2010, 8, 21, 14), datetime(2010, 9, 12, 14), datetime(2011, 9, 5, 14)]
SOURCES = ["cfbd", "files"]
SEASON_STATES = "(SELECT season, source, is_absent, is_finished, is_rated FROM seasons)"
FETCHED = (*TABLES, "corrections", "kept_rows", SEASON_STATES)
EVERY_TABLE = (*FETCHED, *COMPUTED_TABLES)
CHANGES = {"score": {"home_points": 77}, "site": {"neutral_site": ~pl.col("neutral_site")}, "sides": SWAP}
# A table, how many seasons back, a kind and its size. Games go wrong as often as all the feeds together.
A_FAULT = st.tuples(
    st.just("raw_games") | st.sampled_from(TABLES),
    st.sampled_from([0, 0, 1]),
    st.sampled_from(FAULTS),
    st.integers(0, 3),
)


@dataclass(frozen=True)
class Moment:
    """All that a sound reply and a request depend on."""

    now: datetime
    source: str
    changes: tuple[tuple[int, str], ...] = ()  # each a game and one of CHANGES
    correction: tuple[int, str] | None = None  # a game and its home team


@dataclass(frozen=True)
class Run:
    moment: Moment
    seasons: tuple[int, ...]
    reload: bool
    fault: tuple | None = None


@dataclass(frozen=True)
class Publish:
    pass


@dataclass(frozen=True)
class DeleteWorkingFolder:
    pass


@cache
def games_after(changes):
    if not changes:
        return true_games()
    game_id, change = changes[-1]
    return changed(games_after(changes[:-1]), game_id == ID, **CHANGES[change])


class Historian(RuleBasedStateMachine):
    """Writes down a history's events, and plays none."""

    def __init__(self, beginnings=(), finished=None):
        super().__init__()
        self.beginnings, self.finished, self.events = beginnings, finished, []

    @property
    def season(self):
        return running_season(self.moment.now)

    @initialize(data=st.data(), fault=st.none() | A_FAULT)
    def start(self, data, fault):
        self.moment = Moment(*data.draw(st.sampled_from(self.beginnings)))
        self.a_bad_refresh(0, fault)

    @rule(days=st.sampled_from([0.1, 1, 1, 7, 7, 20, 150]))
    def time_passes(self, days):
        is_near_the_end = self.moment.now + timedelta(days=days) > datetime(SEASONS[-1] + 1, 6, 1)
        now = self.moment.now + timedelta(days=1 if is_near_the_end else days)
        # By 21 August, a source has the schedule.
        self.moment = replace(self.moment, now=now.replace(day=max(now.day, 21)) if now.month == 8 else now)

    @rule()
    def the_next_august_comes(self):
        self.time_passes((datetime(self.season + 1, 8, 22) - self.moment.now).days)

    @rule(days=st.sampled_from([0, 1, 7]))
    def refresh(self, days):
        self.a_bad_refresh(days, fault=None)

    @rule(fault=st.none() | A_FAULT, back=st.integers(0, 2), length=st.integers(1, 2), reload=st.booleans())
    def backfill(self, fault, back, length, reload):
        first = max(self.season - back, SEASONS[0])
        self.events.append(Run(self.moment, tuple(range(first, min(first + length, self.season + 1))), reload, fault))

    @rule(days=st.sampled_from([0, 1, 7]), fault=A_FAULT)
    def a_bad_refresh(self, days, fault):
        self.time_passes(days)
        self.events.append(Run(self.moment, (self.season,), True, fault))

    @rule(kind=st.sampled_from(["short", "stale"]), size=st.integers(0, 3))
    def results_go_missing_overnight(self, kind, size):
        self.refresh(days=7)
        self.a_bad_refresh(days=1, fault=("raw_games", 0, kind, size))

    @precondition(lambda self: self.moment.now < season_closes(self.season))
    @rule(number=st.integers(0, 28), change=st.sampled_from(list(CHANGES)))
    def a_game_changes(self, number, change):
        self.moment = replace(self.moment, changes=(*self.moment.changes, (self.season * 100 + number, change)))

    @rule(source=st.sampled_from(SOURCES))
    def the_source_changes(self, source):
        self.moment = replace(self.moment, source=source)

    @rule(number=st.integers(0, 6), back=st.integers(0, 1))
    def a_correction(self, number, back):
        game = games_after(self.moment.changes).filter(game_id=(self.season - back) * 100 + number)
        self.moment = replace(self.moment, correction=game.select("game_id", "home_team").row(0))

    @rule()
    def publish(self):
        self.once(Publish())

    @precondition(lambda self: Publish() in self.events)
    @rule()
    def the_working_folder_is_deleted(self):
        self.once(DeleteWorkingFolder())

    def once(self, event):
        """Straight after itself, it would change nothing."""
        if self.events[-1] != event:
            self.events.append(event)

    def teardown(self):
        if self.events:
            self.refresh(days=1)
            self.refresh(days=1)
            self.finished.append(tuple(self.events))


def histories(wanted, beginnings, first_seed):
    """That many, all different. Each ends with the two sound refreshes."""
    options = settings(
        max_examples=min(wanted, 200),
        stateful_step_count=12,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    drawn, seeds = [], count(first_seed)
    while len(set(drawn)) < wanted:
        run_state_machine_as_test(seed(next(seeds))(lambda: Historian(beginnings, drawn)), settings=options)
    return list(dict.fromkeys(drawn))[:wanted]


class Player:
    """A warehouse to which events happen. It drives the ingest layer directly."""

    def __init__(self, folder, monkeypatch):
        self.db, self.monkeypatch = folder / "lrmc.duckdb", monkeypatch
        self.world, self.moment, self.rated, self.published_rated = World(None), None, set(), set()
        self._files, self._warehouse = ExitStack(), None

    @property
    def warehouse(self):
        self._warehouse = self._warehouse or self._files.enter_context(open_warehouse(self.db))
        return self._warehouse

    def close(self):
        self._files.close()
        self._warehouse = None

    def copy(self, folder):
        self.close()
        other = type(self)(shutil.copytree(self.db.parent, folder), self.monkeypatch)
        other.world, other.moment, other.rated, other.published_rated = deepcopy(
            (self.world, self.moment, self.rated, self.published_rated)
        )
        return other

    def discard(self):
        self.close()
        shutil.rmtree(self.db.parent)

    def table(self, name):
        return pl.DataFrame(self.warehouse.connection.sql(f"FROM {name} ORDER BY ALL"))

    def tables(self, names):
        if set(names) & set(COMPUTED_TABLES):
            list(catch_up(self.warehouse))
        return {name: self.table(name) for name in names}

    def results(self):
        return set(self.table("(SELECT game_id FROM raw_games WHERE completed)")["game_id"])

    def go_to(self, moment):
        self.moment, self.world.now, self.world.games = moment, moment.now, games_after(moment.changes)
        set_clock(self.monkeypatch, moment.now)

    def play(self, event):
        self.go_to(event.moment if isinstance(event, Run) else self.moment)
        match event:
            case Run():
                self.run_keeping_results(event)
            case Publish() if self.rated:
                self.publish()
            case DeleteWorkingFolder() if self.published_rated:
                self.close()
                shutil.rmtree(work_folder(self.db))
                self.rated, self.world.results_listed = set(self.published_rated), {}

    def run_keeping_results(self, run):
        """The first promise: a true result that the last reply had, and that was stored, is still stored."""
        world, fault = self.world, run.fault
        true = set(world.games.filter(pl.col("kickoff") < world.now - GAME)["game_id"])
        before = self.results() & true & set().union(*world.results_listed.values())
        world.fault = fault and (fault[0], run.seasons[-1] - fault[1], *fault[2:])
        with suppress(*[LrmcError] if fault else []):
            self.run(list(run.seasons), run.reload)
        world.fault = None
        assert before <= self.results()

    def corrections(self):
        if not self.moment.correction:
            return None
        file = self.db.with_name("corrections.csv")
        file.write_text("game_id,home_team,home_points,away_points\n{},{},9,6\n".format(*self.moment.correction))
        return file

    def run(self, seasons, reload=False):
        request = Request(seasons, reload, corrections=self.corrections())
        load(self.warehouse, WorldSource(self.world, self.moment.source), request)
        self.rated |= set(seasons)

    def publish(self):
        list(catch_up(self.warehouse))
        publish(self.warehouse)
        self.published_rated = set(self.rated)


class CommandPlayer(Player):
    """Each run is `lrmc refresh` or `lrmc backfill`, and publishes."""

    def run(self, seasons, reload=False):
        self.close()
        self.monkeypatch.setattr(Settings, "open_source", lambda *_: WorldSource(self.world, self.moment.source))
        options = ["--corrections", self.corrections()] if self.moment.correction else []
        is_one_range = seasons[-1] - seasons[0] < len(seasons)
        for first, last in [(seasons[0], seasons[-1])] if is_one_range else zip(seasons, seasons, strict=True):
            words = ["backfill", f"{first}-{last}", *["--reload"] * reload]
            outcome = Cli(self.db)(*(["refresh"] if reload and first == running_season() else words), *options)
            if outcome.code:
                raise LrmcError(outcome.err)
        self.rated |= set(seasons)
        self.published_rated = set(self.rated)

    def publish(self):
        """Each run has."""


def check(compared, tmp_path, monkeypatch, kind=Player):
    """`compared` has each history, with the tables that must equal a fresh warehouse's at its end."""
    # So that the API's second looks never wait for calls to spare. test_fetching.py has that limit.
    monkeypatch.setattr(plan, "CALLS_A_REFRESH", 1000)
    folders = (tmp_path / str(each) for each in count())
    empty = kind(next(folders), monkeypatch)
    assert empty.results() == set()

    @cache
    def fresh_tables(moment, rated, names):
        fresh = empty.copy(next(folders))
        try:
            fresh.go_to(moment)
            fresh.run(sorted(rated))
            return fresh.tables(names)
        finally:
            fresh.discard()

    def assert_as_fresh(player, names):
        """The second promise."""
        assert_same_tables(player.tables(names), fresh_tables(player.moment, frozenset(player.rated), names))
        assert player.table("fetches")["problem"].count() == 0

    def play(player, past, group):
        """The group's histories all begin with `past`, whose last event is still to happen."""
        try:
            player.play(past[-1])
            if past in compared:
                # On a copy if the history goes on, since comparing computes what is pending.
                ended = player.copy(next(folders)) if len(group) > 1 else player
                assert_as_fresh(ended, compared[past])
                ended.discard()
        except Exception as error:
            error.add_note("\n".join(map(str, ["The history so far:", *past])))
            raise
        branch(player, past, [history for history in group if history != past])

    def branch(player, past, group):
        ways = dict.fromkeys(history[: len(past) + 1] for history in group)
        for left, way in zip(range(len(ways), 0, -1), ways, strict=True):
            is_last = left == 1 and player is not empty
            sharing = [history for history in group if history[: len(way)] == way]
            play(player if is_last else player.copy(next(folders)), way, sharing)

    branch(empty, (), list(compared))


def in_every_table(drawn, one_in):
    return {history: FETCHED if number % one_in else EVERY_TABLE for number, history in enumerate(drawn)}


@pytest.mark.parametrize("wanted", [12, in_stress(30)])
def test_the_promises(wanted, tmp_path, monkeypatch):
    check(in_every_table(histories(wanted, list(product(STARTS, SOURCES)), 0), one_in=3), tmp_path, monkeypatch)


def test_the_promises_when_a_few_results_go_missing_overnight(tmp_path, monkeypatch):
    """Too few for the reply to be refused, so they last only by being kept. A draw may hold no such history."""
    drawn = []
    for kind in "short", "stale":
        historian = Historian(finished=drawn)
        historian.moment = Moment(STARTS[1], "cfbd")
        historian.results_go_missing_overnight(kind, size=1 if kind == "short" else 0)
        historian.teardown()
    check(dict.fromkeys(drawn, FETCHED), tmp_path, monkeypatch)


@pytest.mark.slow(minutes=8)
@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("start", STARTS, ids="{:%F}".format)
def test_the_promises_in_two_thousand_histories(start, source, tmp_path, monkeypatch):
    first_seed = 100 * start.toordinal() + 50 * SOURCES.index(source)
    check(in_every_table(histories(334, [(start, source)], first_seed), one_in=5), tmp_path, monkeypatch)


@pytest.mark.slow(minutes=2)
def test_the_promises_through_the_command(tmp_path, monkeypatch):
    drawn = histories(6, list(product(STARTS, SOURCES)), 1)
    check(dict.fromkeys(drawn, EVERY_TABLE), tmp_path, monkeypatch, CommandPlayer)
