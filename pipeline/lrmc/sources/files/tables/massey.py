"""Massey's list of scores: a date, two teams with their points, and `@` before the home team."""

import re

import polars as pl

from lrmc.errors import LrmcError
from lrmc.sources.files.quoting import quoted
from lrmc.sources.files.tables.table import Table

_DATE = r"\d{4}-\d\d-\d\d"
# Single spaces stay inside a name, so a name may end in a number.
_SIDE = r" +(@?)([^\s@,;|][^\s@]*(?: [^\s@]+)*) +(\d+)"
_NO_TIME = r"(?! +\d\d?:\d\d)"  # a table's date may have one, and would then pass for a name
_GAME = re.compile(rf"({_DATE}){_NO_TIME}{_SIDE}{_SIDE}(?: +(Sch)(?=[A-Z\d]*\b)| |$)")
_COUNT = re.compile(r"Games: *\d+|```")
_HEADERS = ("date", "team 1", "score 1", "team 2", "score 2", "site")


def is_massey(sample: str) -> bool:
    return any(_GAME.match(line) for line in _lines(sample))


def massey_table(name: str, text: str) -> Table:
    games, row_numbers = [], []
    for number, line in enumerate(_lines(text), start=1):
        if match := _GAME.match(line):
            date, first_hosts, first, first_points, second_hosts, second, second_points, scheduled = match.groups()
            if first_hosts and second_hosts:
                raise LrmcError(f"{name}, row {number}: both teams are marked with @ as the home team.")
            if scheduled:
                first_points = second_points = None
            site = "home" if first_hosts else "away" if second_hosts else "neutral"
            games.append((date, first, first_points, second, second_points, site))
            row_numbers.append(number)
        elif line and not _COUNT.fullmatch(line) and (games or re.match(r"\d+[-/.]\d", line)):
            raise LrmcError(f"{name}, row {number}: {quoted(line)} is not a date, two teams and two scores.")
    frame = pl.DataFrame(games, schema=dict.fromkeys(_HEADERS, pl.String), orient="row")
    return Table(name, frame.get_columns(), pl.Series(row_numbers))


def _lines(text: str) -> list[str]:
    return [line.replace("\N{NO-BREAK SPACE}", " ").strip() for line in re.split(r"\r\n?|\n", text)]
