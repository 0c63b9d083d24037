"""Timing a command or a call."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

# A child's peak memory starts from its parent's, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None


def time_command(*words: object, repeats: int) -> Timing:
    runs = []
    for repeat in range(repeats):
        command = [str(word).replace("{repeat}", str(repeat)) for word in words]
        done = subprocess.run([sys.executable, "-c", MEASURE, *command], capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        runs.append([float(figure) for figure in done.stdout.split()])
    seconds, peak = zip(*runs, strict=True)
    return Timing(statistics.median(seconds), max(peak) / (2**20 if sys.platform == "darwin" else 2**10))


def time_call(call: Callable[[], object], repeats: int) -> Timing:
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds))
