"""The `lrmc` command. Each command imports what it needs itself, so that the quick ones stay quick."""

import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from lrmc.cli import backtest, odds, predict, rate, reading, runs, status, team, whatif
from lrmc.cli.output import MessageHandler, say
from lrmc.errors import LrmcError
from lrmc.model.version import MODEL_VERSION
from lrmc.warehouse.formats import FORMAT_VERSION

app = typer.Typer(
    help="College football ratings by logistic regression and a Markov chain.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"lrmc {version('lrmc')} (model {MODEL_VERSION}, warehouse format {FORMAT_VERSION})")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the versions.")] = False,
) -> None:
    pass


_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Run the pipeline": [runs.demo, runs.refresh, runs.backfill, runs.upgrade, runs.ui, status.status],
    "Read the ratings": [reading.top, team.team, reading.sql, reading.site],
    "Look ahead": [predict.predict, odds.odds, whatif.whatif],
    "Rate and test": [rate.rate, backtest.backtest],
}
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def main() -> None:
    # The matrices are small, so more threads would only compete with other programs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects that are never garbage, and the collector would look through them again and again.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    logging.getLogger("lrmc").handlers = [MessageHandler()]
    # Names have accents, whatever the locale of a cron job or a Windows pipe.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app()
    except LrmcError as error:
        say(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        say(f"Error: {error.filename or 'Input or output'}: {error.strerror or error}.")
        sys.exit(1)
