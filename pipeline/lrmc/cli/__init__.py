"""The `lrmc` command. Each command imports what it needs itself, so that the quick ones stay quick."""

import io
import logging
import sys
from collections.abc import Callable

import typer

from lrmc.cli import backtest, forecasts, rate, reading, runs, team
from lrmc.cli.output import MessageHandler, say
from lrmc.errors import LrmcError

app = typer.Typer(
    help="College football ratings by logistic regression and a Markov chain.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Run the pipeline": [runs.demo, runs.refresh, runs.backfill, runs.ui, reading.status],
    "Read the ratings": [reading.top, team.team, reading.sql, reading.site],
    "Look ahead": [forecasts.predict, forecasts.odds, forecasts.whatif],
    "Rate and test": [rate.rate, backtest.backtest],
}
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


def main() -> None:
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
