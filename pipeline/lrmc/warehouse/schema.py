"""How the declarations become a database."""

from dataclasses import dataclass
from functools import cache

import duckdb

from lrmc.declarations import creation_order, declarations, names_of, used_by


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str


def literal(text: object) -> str:
    """Text as an SQL string, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """A name that someone else chose, quoted for SQL."""
    return '"' + name.replace('"', '""') + '"'


def create_tables(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("".join(declarations()[name].sql for name in creation_order() if name in names_of("table")))


def create_schema(connection: duckdb.DuckDBPyConnection) -> None:
    """Create every table, view and macro, with its comments."""
    connection.execute("".join(declarations()[name].sql for name in creation_order()))
    comments = []
    for name, declaration in declarations().items():
        kind = "macro table" if "AS TABLE" in declaration.sql else declaration.kind
        comments.append(f"COMMENT ON {kind} {name} IS {literal(declaration.description)}")
    for name in names_of("table") + names_of("view"):
        comments += (
            f"COMMENT ON COLUMN {name}.{column.name} IS {literal(column.description)}"
            for column in columns(connection, name)
        )
    connection.execute(";".join(comments))


def columns(connection: duckdb.DuckDBPyConnection, name: str) -> list[Column]:
    described = _first_descriptions() | _own_descriptions(name)
    relation = connection.sql(f"FROM {name}")
    return [
        Column(column, str(kind), described[column])
        for column, kind in zip(relation.columns, relation.types, strict=True)
    ]


@cache
def _own_descriptions(name: str) -> dict[str, str]:
    """A column with no comment means what it does where it is selected from."""
    inherited = (_own_descriptions(used) for used in reversed(used_by(name)))
    return {column: text for each in (*inherited, declarations()[name].comments) for column, text in each.items()}


@cache
def _first_descriptions() -> dict[str, str]:
    return {column: text for each in reversed(declarations().values()) for column, text in each.comments.items()}
