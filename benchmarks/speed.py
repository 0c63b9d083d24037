"""Time every command, macro, view and Python call, and print a Markdown table.

With no options it runs on the simulated league. Targets are multiples of T, the seconds that the posts'
notebook takes, so they are judged only when --notebook and --games are both given. With --against, it
times only what has a target against another release, in turns with that release.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from against import compare
from leagues import League, real_league, simulated_league, write_districts
from timing import Timing, time_call, time_command

import lrmc
from lrmc.api.odds import simulate_odds
from lrmc.cli.options import parse_seasons
from lrmc.declarations import names_of
from lrmc.warehouse.schema import literal

MOST_MEGABYTES = 1000
DB = "0.duckdb"
LRMC = [sys.executable, "-m", "lrmc"]
# A process of its own loads the definitions and runs the job, as the daemon's does.
SCHEDULED = """
import sys
from lrmc.settings import Settings
from lrmc_assets import build, schedules
from lrmc_assets.runtime.instance import open_instance
settings = Settings(db=sys.argv[1])
job = build.build_definitions(settings).resolve_job_def("rate_seasons")
with open_instance(settings.db) as instance:
    job.execute_in_process(schedules.load_config(reload=True), instance, partition_key=sys.argv[2])
"""


# A name, its timing, and its targets: each a factor and what it multiplies, T or another row.
Row = tuple[str, Timing, list[tuple[float, str]]]


def time_runs(league: League, repeats: int) -> Iterator[Row]:
    """These leave the warehouse `DB` in week 9 of its last season, which the other timings then read."""

    def run(*words: object, db: str = "{repeat}.duckdb") -> Timing:
        return time_command(*LRMC, *words, "--db", db, repeats=repeats)

    last = league.last
    yield "`backfill`", run("backfill", f"{league.first}-{last}", "--source", league.whole), [(2, "T")]
    backtest = run("backtest", f"{max(last - 9, league.first + 1)}-{last}")
    yield "`backtest`, last ten seasons", backtest, [(1 / 3, "T")] if league.has_only_scores else []
    # A change of source rates every season again, which a weekly refresh does not.
    run("refresh", "--season", last, "--source", league.running, "--allow-shrink")
    refresh = run("refresh", "--season", last)
    yield "`refresh` in week 9, with odds", refresh, [(1, "T")]
    yield "Dagster: the schedule's run", time_command(sys.executable, "-c", SCHEDULED, DB, last, repeats=repeats), []
    yield "`site`", run("site", db=DB), [(1 / 2, "T")]
    yield "`demo`", run("demo", db="demo-{repeat}.duckdb"), [(1.5, "T")]


def time_commands(league: League, repeats: int) -> Iterator[Row]:
    def run(*words: object) -> Timing:
        return time_command(*LRMC, *words, "--db", DB, repeats=repeats)

    game, home, away, conference = coming_game()
    quick = [(4, "`import duckdb`")]
    yield "`import duckdb`", time_command(sys.executable, "-c", "import duckdb", repeats=3 * repeats), []
    yield "`top`", run("top"), quick
    yield "`team`", run("team", home), [(2, "`top`")]
    yield "`status`", run("status"), []
    yield "`sql`", run("sql", "FROM ratings LIMIT 5"), []
    yield "`predict`", run("predict"), quick
    yield "`predict --lines`", run("predict", "--lines", write_pool()), []
    yield "`predict --record`", run("predict", "--record"), []
    yield "`predict HOME AWAY`", run("predict", home, away), []
    yield "`odds`", run("odds"), quick
    yield "`odds --conference`", run("odds", "--conference", conference), []
    yield "`odds --bracket`", run("odds", "--bracket"), []
    yield "`odds --games`", run("odds", "--games"), []
    yield "`odds --team`", run("odds", "--team", home), [(1 / 3, "T")]
    yield "`odds --win-out`", run("odds", "--win-out", home), [(1 / 3, "T")]
    yield (
        "`odds --if`, a long shot's playoff place",
        run("odds", "--if", f"{long_shot()} makes the playoff"),
        [(1 / 3, "T")],
    )
    yield "`odds --week 5`", run("odds", "--week", 5), []
    yield "`whatif`", run("whatif", "--game", game, "--score", "31-32"), [(1 / 5, "T")]
    yield "`rate`, from the files", run("rate", league.whole), []


def time_python(league: League, repeats: int) -> Iterator[Row]:
    rate = time_call(lambda: lrmc.rate(league.five_seasons), 7 * repeats)
    yield "`lrmc.rate`, five seasons in memory", rate, [(1 / 200, "T")] if league.has_only_scores else []
    yield "`lrmc.connect`", time_call(lambda: lrmc.connect(DB).close(), 5), []
    with lrmc.connect(DB) as connection:
        odds = time_call(lambda: simulate_odds(connection, league.last, 0, 0), repeats)
    yield "20,000 whole seasons", odds, [(1 / 5, "T")]


def time_sql(league: League, repeats: int) -> Iterator[Row]:
    _, home, _, conference = coming_game()
    team, season = literal(home), league.last - 1
    macros = {
        **{name: f"SELECT {name}({team})" for name in ("name_key", "search_key", "teams_named", "team_id_of")},
        "team_id_or_null": f"SELECT team_id_or_null(team) FROM ratings WHERE season = {season}",
        **{name: f"SELECT {name}({literal(conference)}, {season})" for name in ("conference_of", "conferences_named")},
        "team_history": f"FROM team_history({team})",
        "rating_parts": f"FROM rating_parts({season}, 14)",
        "input_parts": f"FROM input_parts({season}, 14)",
        "explain_rating": f"FROM explain_rating({team}, {season})",
        "ratings_as_of": "FROM ratings_as_of('2999-01-01')",
    }
    with lrmc.connect(DB) as connection:

        def timed(sql: str) -> Timing:
            return time_call(lambda: pl.DataFrame(connection.sql(sql)), 3 * repeats)

        for name in names_of("macro"):
            yield f"SQL `{name}`", timed(macros[name]), [(1 / 100, "T")]
        views = {name: timed(f"FROM {name}") for name in names_of("view")}
    slowest = max(views, key=lambda name: views[name].seconds)
    yield "SQL, every row of `team_seasons`", views["team_seasons"], []
    yield f"SQL, every row of the slowest view, `{slowest}`", views[slowest], []


def coming_game() -> tuple[int, str, str, str]:
    """Its id, its home and away teams, and their conference."""
    with lrmc.connect(DB) as connection:
        return connection.sql(
            "SELECT game_id, home_team, away_team, home_conference FROM games "
            "WHERE is_next AND conference_game ORDER BY game_id"
        ).fetchall()[0]


def write_pool() -> Path:
    """Fifteen of the coming games, with lines."""
    with lrmc.connect(DB) as connection:
        games = "SELECT away_team, home_team, -3.5 AS spread FROM games WHERE is_next ORDER BY game_id LIMIT 15"
        connection.sql(games).write_csv("pool.csv")
    return Path("pool.csv")


def long_shot() -> str:
    """Rare enough that a scenario plays the most simulations that it may."""
    with lrmc.connect(DB) as connection:
        return str(
            connection.sql("SELECT team FROM season_odds ORDER BY season DESC, abs(playoff - 0.015)").fetchall()[0][0]
        )


def time_districts(seed: int, repeats: int) -> Iterator[Row]:
    for teams in 1_500, 5_000, 15_000:
        write_districts(Path("districts.csv"), teams, seed)
        timing = time_command(*LRMC, "rate", "districts.csv", repeats=repeats)
        yield f"`rate`, {teams:,} teams in districts", timing, [(1 / 2, "T")] if teams == 15_000 else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notebook", type=Path, help="a script that runs the posts' listing and prints T last")
    parser.add_argument("--games", type=Path, help="a folder of the API's replies, with any feeds")
    parser.add_argument("--seasons", type=parse_seasons, default="1982-2024", help="those of --games to rate")
    parser.add_argument("--copies", type=int, default=1, help="the simulated league's size, in usual leagues")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=1, help="runs of each command; the median is shown")
    parser.add_argument("--against", type=Path, help="the Python of an environment that has another release of lrmc")
    options = parser.parse_args()

    known: dict[str, float] = {}
    if options.notebook:
        printed = subprocess.run([sys.executable, options.notebook], check=True, capture_output=True, text=True)
        known["T"] = float(printed.stdout.split()[-1])
        print(f"T = {known['T']:.2f} s\n")
    games, missed = options.games and options.games.resolve(), False
    other_python = options.against and options.against.absolute()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if games:
            league = real_league(games, options.seasons, Path(folder))
        else:
            league = simulated_league(Path(folder), options.seed, options.copies)
        if other_python:
            sys.exit(compare(league, other_python, options.repeats))
        timings = [timer(league, options.repeats) for timer in (time_runs, time_commands, time_python, time_sql)]
        print(f"| {league.name} | Seconds | Peak MB | Against its targets |\n|---|--:|--:|---|")
        for rows in *timings, time_districts(options.seed, options.repeats):
            for name, timing, targets in rows:
                known[name], verdicts = timing.seconds, []
                for most, of in targets if games and "T" in known else []:
                    ratio = timing.seconds / known[of]
                    missed |= ratio > most
                    verdicts.append(f"{ratio:.3g} x {of}, {'MISSES' if ratio > most else 'within'} {most:.3g}")
                if (timing.megabytes or 0) > MOST_MEGABYTES and (options.copies == 1 or name.startswith("`refresh`")):
                    missed = True
                    verdicts.append(f"MISSES {MOST_MEGABYTES} MB")
                memory = f"{timing.megabytes:.0f}" if timing.megabytes else ""
                print(f"| {name} | {timing.seconds:.3f} | {memory} | {'; '.join(verdicts)} |", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main()
