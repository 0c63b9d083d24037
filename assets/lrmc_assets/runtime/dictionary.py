"""Print the data dictionary, docs/tables.md, from the declarations in `lrmc_sql`."""

import re
from collections.abc import Iterator, Sequence

import duckdb

from lrmc.declarations import declarations, names_of
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import Column, columns, create_schema
from lrmc_assets.runtime import graph

# Each with what one of its rows is.
MAIN_TABLES = {
    "ratings": "FBS team and season, as of the latest week",
    "weekly_ratings": "FBS team, season and week",
    "team_seasons": "team and season, with its coach, polls and titles",
    "games": "game",
    "team_games": "side of a game",
    "predictions": "forecast game",
    "pick_sheet": "forecast game, with its line and result",
    "season_odds": "FBS team and season, with its playoff odds",
    "playoff_bracket": "playoff game",
    "conference_standings": "conference member and season",
}
_MAIN_FLOW = (
    "raw_games",
    "fbs_games",
    "training_games",
    "logit_params",
    "priors",
    "transition_matrix",
    "ratings",
    "predictions",
    "season_odds",
)

_OPENING = """\
# Tables, views and macros

This page describes everything that you can query in the DuckDB file. Most questions need only these ten, and the \
[cookbook](cookbook.md) has examples. The [macros](#macros) and [the workings](#the-workings) follow them.
"""

_KEYS_AND_COMMENTS = """\
A key is the columns that pick out one row. It is not a constraint, which would make writing many times slower. This \
page's text is also in the file, in the `comment` of `duckdb_tables()`, `duckdb_views()`, `duckdb_columns()` and \
`duckdb_functions()`. `make docs` writes the page from `sql/lrmc_sql/`.
"""

_WORKINGS = """\
## The workings

These are the other tables and views: what was fetched, the steps of the method, finer odds and the history. A column \
that means the same as one earlier on this page is only named.
"""


def data_dictionary() -> str:
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        create_schema(connection)
        columns_of = {name: columns(connection, name) for name in names_of("table") + names_of("view")}
    main = {name: columns_of.pop(name) for name in MAIN_TABLES}
    index = _markdown(
        ["Name", "One row for each"], [(f"[`{name}`](#{name})", row) for name, row in MAIN_TABLES.items()]
    )
    parts = [_OPENING, index, _KEYS_AND_COMMENTS, "## The main tables\n"]
    parts += [_section(name, its_columns, described=set()) for name, its_columns in main.items()]
    parts += [_macros(), _graph(), _WORKINGS]
    described = {column for its_columns in main.values() for column in its_columns}
    for name in sorted(columns_of):
        parts.append(_section(name, columns_of[name], described))
        described.update(columns_of[name])
    return "\n".join(parts).rstrip()


def _section(name: str, its_columns: list[Column], described: set[Column]) -> str:
    declared = declarations()[name]
    key = f" Key: `{declared.key}`." if declared.key else ""
    parts = [f"### `{name}`\n", f"{'A view. ' if declared.kind == 'view' else ''}{declared.description}{key}\n"]
    if known := [f"`{column.name}`" for column in its_columns if column in described]:
        parts.append(f"As above: {', '.join(known)}.\n")
    if new := [
        (f"`{column.name}`", column.type, column.description) for column in its_columns if column not in described
    ]:
        parts.append(_markdown(["Column", "Type", "Meaning"], new))
    return "\n".join(parts)


def _macros() -> str:
    rows = []
    for name in names_of("macro"):
        (call,) = re.findall(r"CREATE MACRO (.*?\)) AS", declarations()[name].sql)
        rows.append((f"`{call}`", declarations()[name].description))
    return "## Macros\n\n" + _markdown(["Macro", "Gives"], rows)


def _graph() -> str:
    """The main flow in Mermaid, and then every asset with what it reads and makes."""
    arrows = "".join(
        f"    {parent} --> {name}\n" for name in _MAIN_FLOW for parent in _nearest_in_flow(graph.STEPS[name])
    )
    rows = [
        (f"`{step.name}`", ", ".join(_reads(step)) or "The source", ", ".join(f"`{name}`" for name in step.tables[1:]))
        for step in graph.STEPS.values()
    ]
    return (
        f"## The graph\n\nThis is the main flow of Dagster's assets.\n\n```mermaid\nflowchart LR\n{arrows}```\n\n"
        "Each asset makes the table of its name. A number in brackets is how many earlier seasons it reads too.\n\n"
    ) + _markdown(["Asset", "Reads", "Also makes"], rows)


def _nearest_in_flow(step: graph.Step) -> list[str]:
    """Its ancestors in the main flow, but for those that it reaches through another."""
    before = [name for name in _MAIN_FLOW if name in graph.ancestors(step)]
    return [name for name in before if not any(name in graph.ancestors(graph.STEPS[other]) for other in before)]


def _reads(step: graph.Step) -> Iterator[str]:
    for parent in graph.parents(step):
        back = max(step.inputs.get(table, 0) for table in graph.STEPS[parent].tables)
        yield f"`{parent}` ({back})" if back else f"`{parent}`"


def _markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cells)} |\n" for cells in (header, *rows)]
    return "".join([lines[0], "|---" * len(header) + "|\n", *lines[1:]])


if __name__ == "__main__":
    print(data_dictionary())
