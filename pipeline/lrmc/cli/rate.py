"""`lrmc rate`: any league's ratings from a file, with no database."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lrmc.cli.options import Columns, Format, FormatOption, ModelFile, SeasonOption, parse_columns
from lrmc.cli.reading import show_ratings


def rate(
    path: Annotated[Path, Argument(help="A CSV, TSV, JSON, Parquet, xlsx or Massey file, or a folder of them.")],
    season: SeasonOption = None,
    columns: Columns = None,
    method: Annotated[
        str,
        Option(help="For lrmc_rating: common-opponents, binomial, home-and-home, bayes or random-walker."),
    ] = "common-opponents",
    slope: Annotated[float | None, Option(help="Log-odds per point, in place of the fitted slope.")] = None,
    home_edge: Annotated[float | None, Option(help="Points, in place of the fitted home edge.")] = None,
    model: ModelFile = None,
    form: FormatOption = Format.TABLE,
    db: Annotated[Path | None, Option(help="Accepted as by every command, and not used.")] = None,
) -> None:
    """Rate every team in a file of games."""
    from lrmc.api import rate as rating

    logging.getLogger("lrmc").setLevel(logging.INFO)
    table = rating.rate(path, season, method, slope, home_edge, parse_columns(columns), model)
    season, week = table.select("season", "week").row(0)
    show_ratings(table.to_dicts(), form, f"{season}, week {week}" if season else "")
