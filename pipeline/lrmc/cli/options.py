"""The options that commands share."""

import re
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lrmc.errors import LrmcError


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"

    @property
    def is_for_people(self) -> bool:
        return self in (Format.TABLE, Format.MARKDOWN)


class Division(StrEnum):
    FBS = "fbs"
    FCS = "fcs"


DivisionOption = Annotated[Division, Option(case_sensitive=False, help="The FCS needs a source with its games.")]
Db = Annotated[Path, Option("--db", envvar="LRMC_DB", help="The published DuckDB file.")]
FormatOption = Annotated[Format, Option("--format", help="CSV and JSON keep every column, in full precision.")]
SeasonOption = Annotated[int | None, Option("--season", help="By default, the latest.", min=0, max=9999)]
WeekOption = Annotated[int | None, Option("--week", help="0 is the preseason. By default, the latest.", min=0, max=999)]
Count = Annotated[int | None, Option("-n", min=1, help="How many rows. By default 25, or all in CSV and JSON.")]
Seasons = Annotated[str, Argument(help="One season, or a range such as 1982-2024.")]
SourceOption = Annotated[
    str | None,
    Option(
        "--source",
        envvar="LRMC_SOURCE",
        help="cfbd, sportsdataverse or a path. By default the warehouse's last, or at first cfbd if there is a key.",
    ),
]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="FIELD=HEADER", help="Which column of a file holds a field, as home_points=FTHG."),
]
Corrections = Annotated[
    Path | None,
    Option("--corrections", envvar="LRMC_CORRECTIONS", help="A file that mends scores, sites or conference games."),
]
ModelFile = Annotated[
    Path | None,
    Option(
        "--model", envvar="LRMC_MODEL", help="A TOML file of your own constants, preseason ratings and adjustments."
    ),
]
Site = Annotated[
    Path | None,
    Option("--site", envvar="LRMC_SITE", help="Rebuild the site in this folder after publishing."),
]
AllowShrink = Annotated[
    bool, Option("--allow-shrink", help="Take the source as it is, and delete what it lacks of these seasons.")
]


def parse_columns(pairs: list[str] | None) -> dict[str, str] | None:
    if faulty := [pair for pair in pairs or [] if "=" not in pair]:
        raise LrmcError(f"Write --column as FIELD=HEADER, such as home_points=FTHG, not {faulty[0]!r}.")
    return {field: header for field, _, header in (pair.partition("=") for pair in pairs)} if pairs else None


def parse_seasons(text: str) -> list[int]:
    """'2019', '2015-2024' or '2015-24'."""
    match = re.fullmatch(r"(\d{4})(?:\s*[-\u2013]\s*(\d{4}|\d{2}))?", text.strip())
    if not match:
        raise LrmcError(f"Cannot read {text!r} as seasons. Write one, as 2024, or a range, as 1982-2024.")
    first, last = match[1], match[2] or match[1]
    seasons = list(range(int(first), int(first[: 4 - len(last)] + last) + 1))
    if not seasons:
        raise LrmcError(f"The seasons {text} run backwards. Put the earlier one first, as in 1982-2024.")
    return seasons
