"""`lrmc backtest`: accuracy, beside the peers'."""

import logging
import os
from pathlib import Path
from typing import Annotated

from typer import Option

from lrmc import wording
from lrmc.cli.options import Columns, Db, Format, FormatOption, ModelFile, Seasons, parse_columns, parse_seasons
from lrmc.cli.output import Headings, opened, say, show
from lrmc.warehouse.reading import DEFAULT_DB

_OF_FORECASTS = "forecasts."
_SCORES: Headings = {
    "System": "system",
    "Games": "games",
    "Winners": lambda row: f"{row['winners']:.1%}",
    "MAE": lambda row: wording.fixed(row["mae"], 2),
    "Minus rating's": lambda row: wording.signed(row["mae_difference"], 2),
    "Standard error": lambda row: wording.fixed(row["mae_difference_se"], 2),
    "RMSE": lambda row: wording.fixed(row["rmse"], 2),
    "Brier": lambda row: wording.fixed(row["brier"], 4),
    "Total MAE": lambda row: wording.fixed(row["total_mae"], 2),
    "Against the spread": lambda row: (
        f"{row['spread_wins']}-{row['spread_losses']}" if row["spread_wins"] + row["spread_losses"] else ""
    ),
}
_CALIBRATION: Headings = {
    "Home win chance": "tenth",
    "Games": "games",
    "Predicted": lambda row: f"{row['predicted']:.1%}",
    "Observed": lambda row: f"{row['observed']:.1%}",
    "Standard error": lambda row: f"{row['standard_error']:.1%}",
}


def backtest(
    seasons: Seasons,
    source: Annotated[
        str | None,
        Option(help="Take the games from cfbd, sportsdataverse or a path, instead of the warehouse."),
    ] = None,
    columns: Columns = None,
    forecasts: Annotated[Path | None, Option(help="Score your own too: a file of games and predicted margins.")] = None,
    model: ModelFile = None,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Score each week's forecasts against the other methods, SRS, Elo and the closing line."""
    import polars as pl

    from lrmc.api.backtests import backtest_source, backtest_warehouse
    from lrmc.api.inputs import model_from
    from lrmc.api.own_forecasts import doubts
    from lrmc.model.backtest.accuracy import accuracy, calibration, verdicts
    from lrmc.sources.files.forecasts import read_forecasts

    years, named = parse_seasons(seasons), parse_columns(columns) or {}
    source = source or (None if db.exists() else os.environ.get("LRMC_SOURCE"))
    own, chosen = None, model_from(model)
    if forecasts:
        named, of_forecasts = _split_columns(named, is_path=source not in (None, "", "cfbd", "sportsdataverse"))
        own = read_forecasts(forecasts, of_forecasts)
        logging.getLogger("lrmc.api.own_forecasts").setLevel(logging.INFO)
    if source:
        from lrmc.settings import load_settings

        result = backtest_source(load_settings(source=source, columns=named or None).open_source(), years, own, chosen)
    else:
        with opened(db, form) as connection:
            result = backtest_warehouse(connection, years, own, model=chosen if model else None)
    for sentence in result.left_out + (doubts(own, result.forecasts) if own else []):
        say(sentence)

    tables = {
        "overall": accuracy(result.forecasts),
        "season": accuracy(result.forecasts.sort("season", maintain_order=True), "season"),
        "part": accuracy(result.forecasts.sort("part", maintain_order=True), "part"),
        "calibration": calibration(result.forecasts),
    }
    if not form.is_for_people:
        rows = pl.concat(
            (table.select(pl.lit(name).alias("breakdown"), pl.all()) for name, table in tables.items()),
            how="diagonal",
        )
        show(rows.to_dicts(), form, {})
        for sentence in verdicts(tables["overall"]):
            say(sentence)
        return
    show(tables["season"].to_dicts(), form, {"Season": "season", **_SCORES}, "By season")
    show(tables["part"].to_dicts(), form, {"Part": "part", **_SCORES}, "By part of the season")
    show(tables["calibration"].filter(system="rating").to_dicts(), form, _CALIBRATION, "Calibration of rating")
    show(tables["overall"].to_dicts(), form, _SCORES, f"Overall, {seasons}")
    for sentence in verdicts(tables["overall"]):
        print(sentence)


def _split_columns(columns: dict[str, str], is_path: bool) -> tuple[dict[str, str], dict[str, str]]:
    """The source's `--column`s, and the forecasts'. A field that both files could have needs the prefix."""
    from lrmc.sources.files.aliases import fold
    from lrmc.sources.files.forecasts import MARGIN_FIELDS

    of_source = {
        field: header
        for field, header in columns.items()
        if is_path and not field.startswith(_OF_FORECASTS) and fold(field) not in MARGIN_FIELDS
    }
    if of_source:
        say(f"--column {', '.join(of_source)}: taken as the source's. For yours, write {_OF_FORECASTS}FIELD=HEADER.")
    return of_source, {field.removeprefix(_OF_FORECASTS): columns[field] for field in columns if field not in of_source}
