"""Print the data dictionary, docs/tables.md, from the declarations in `lrmc_sql`."""

import re

import duckdb

from lrmc.declarations import declarations, names_of
from lrmc.warehouse.reading import DUCKDB_CONFIG
from lrmc.warehouse.schema import columns, create_schema
from lrmc.wording import listing
from lrmc_assets.runtime import graph

_OPENING = """\
# Tables, views and macros

This page describes everything that you can query in the DuckDB file. Start with [`ratings`](#ratings), \
[`pick_sheet`](#pick_sheet) and [`season_odds`](#season_odds), or with the [cookbook](cookbook.md).

`make docs` writes it from `sql/lrmc_sql/`. The same text is in the file itself, in the `comment` of \
`duckdb_tables()`, `duckdb_views()`, `duckdb_columns()` and `duckdb_functions()`. Keys are not constraints, \
which would make writing many times slower. A column that means the same as in an earlier table is only named.

## The graph

These are Dagster's assets. An arrow's number is how many earlier seasons are read too.
"""


def diagram() -> str:
    """The assets, in Mermaid."""
    arrows = []
    for step in graph.STEPS.values():
        for parent in graph.parents(step):
            back = max(step.inputs.get(table, 0) for table in graph.STEPS[parent].tables)
            arrows.append(f"    {parent} -->{f'|{back}|' if back else ''} {step.name}")
    others = (
        f"`{step.name}` also makes {listing([f'`{name}`' for name in step.tables[1:]])}."
        for step in graph.STEPS.values()
        if step.tables[1:]
    )
    return "\n".join(["```mermaid", "flowchart LR", *arrows, "```", "", " ".join(others)])


def data_dictionary() -> str:
    lines = [_OPENING, f"{diagram()}\n"]
    described = set()
    with duckdb.connect(config=DUCKDB_CONFIG) as connection:
        create_schema(connection)
        for heading, names in ("Tables", names_of("table")), ("Views", names_of("view")):
            lines.append(f"## {heading}\n")
            for name in names:
                declared, its_columns = declarations()[name], columns(connection, name)
                new = [column for column in its_columns if column not in described]
                known = ", ".join(f"`{column.name}`" for column in its_columns if column in described)
                described.update(new)
                key = f" Key: `{declared.key}`." if declared.key else ""
                lines.append(f"### `{name}`\n\n{declared.description}{key}\n")
                if known:
                    lines.append(f"As above: {known}.\n")
                if new:
                    rows = (f"| `{column.name}` | {column.type} | {column.description} |\n" for column in new)
                    lines.append("| Column | Type | Meaning |\n|---|---|---|\n" + "".join(rows))
    lines.append("## Macros\n\n| Macro | Gives |\n|---|---|")
    for name in names_of("macro"):
        (call,) = re.findall(r"CREATE MACRO (.*?\)) AS", declarations()[name].sql)
        lines.append(f"| `{call}` | {declarations()[name].description} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(data_dictionary())
