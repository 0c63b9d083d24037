"""This checkout beside another release. Ratios to T differ between machines, and these hardly do."""

import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from leagues import League
from timing import time_command

RATE = """
import statistics, sys, timeit
import lrmc, polars
games = polars.read_parquet(sys.argv[1])
print(statistics.median(timeit.repeat(lambda: lrmc.rate(games), "import gc; gc.enable()", repeat=21, number=1)))
"""


def compare(league: League, other_python: Path, repeats: int) -> bool:
    """Print the table, and say whether a target was missed."""
    pythons = {"other": other_python, "this": Path(sys.executable)}
    league.five_seasons.write_parquet("five.parquet")

    def run(release: str, repeat: int, *words: object) -> float:
        command = pythons[release], "-m", "lrmc", *words, "--db", f"{release}-{repeat}.duckdb"
        return time_command(*command, repeats=1).seconds

    def backfill(release: str, repeat: int) -> float:
        return run(release, repeat, "backfill", f"{league.first}-{league.last}", "--source", league.whole)

    def refresh(release: str, repeat: int) -> float:
        # A change of source rates every season again, which a weekly refresh does not.
        run(release, repeat, "refresh", "--season", league.last, "--source", league.running, "--allow-shrink")
        return run(release, repeat, "refresh", "--season", league.last)

    def rate(release: str, repeat: int) -> float:
        return float(subprocess.check_output([pythons[release], "-c", RATE, "five.parquet"], stderr=subprocess.DEVNULL))

    targets: list[tuple[str, Callable[[str, int], float], float]] = [
        ("`backfill`", backfill, 0.8),
        ("`refresh` in week 9, with odds", refresh, 0.9),
        ("`lrmc.rate`, five seasons in memory", rate, 0.7),
    ]
    print(f"| {league.name} | The other's seconds | Ours | Ratio |\n|---|--:|--:|---|")
    missed = False
    for name, timer, most in targets:
        # In turns, so that a busy spell slows both alike.
        turns = [[timer(release, repeat) for release in pythons] for repeat in range(repeats)]
        other, ours = map(statistics.median, zip(*turns, strict=True))
        missed |= ours > most * other
        verdict = "MISSES" if ours > most * other else "within"
        print(f"| {name} | {other:.3f} | {ours:.3f} | {ours / other:.2f}, {verdict} {most} |", flush=True)
    return missed
