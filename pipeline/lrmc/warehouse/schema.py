"""The declarations in `lrmc_sql`, and how they become a database."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import duckdb

# In the order of creation. A column's first description here is the one that later tables inherit.
TABLES = [
    *("warehouse_info", "seasons", "games", "raw_games", "corrections", "fbs_games", "training_games"),
    *("logit_params", "weekly_ratings", "ratings", "non_fbs_ratings", "rated_weeks", "priors"),
    *("transition_matrix", "predictions", "season_odds", "lines", "polls", "published_ratings"),
]
VIEWS = [
    *("team_games", "all_ratings", "conference_ratings", "best_teams"),
    *("poll_differences", "rating_changes", "scorecard"),
]
MACROS = ["name_key", "team_id_of", "team_history", "rating_parts", "explain_rating", "ratings_as_of"]

_COLUMN_COMMENT = re.compile(r"^\s+(?:.* AS (\w+)|(\w+) [A-Z]+),? -- (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class Declaration:
    kind: str
    sql: str
    description: str
    key: str | None
    comments: dict[str, str]


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    description: str


def read_sql(name: str) -> str:
    return (files("lrmc_sql") / f"{name}.sql").read_text(encoding="utf-8")


def literal(text: object) -> str:
    """Text as an SQL string, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


@cache
def declarations() -> dict[str, Declaration]:
    found = {}
    for kind, names in (("table", TABLES), ("view", VIEWS), ("macro", MACROS)):
        for name in names:
            sql = read_sql(f"{kind}s/{name}")
            heading = [line[3:] for line in sql.splitlines()[:3] if line.startswith("-- ")]
            key = heading.pop()[5:] if heading[-1].startswith("Key: ") else None
            comments = {alias or column: text for alias, column, text in _COLUMN_COMMENT.findall(sql)}
            found[name] = Declaration(kind, sql, " ".join(heading), key, comments)
    return found


def create_tables(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("".join(declarations()[name].sql for name in TABLES))


def create_schema(connection: duckdb.DuckDBPyConnection) -> None:
    """Create every table, view and macro, with its comments."""
    connection.execute("".join(declaration.sql for declaration in declarations().values()))
    comments = []
    for name, declaration in declarations().items():
        kind = "macro table" if "AS TABLE" in declaration.sql else declaration.kind
        comments.append(f"COMMENT ON {kind} {name} IS {literal(declaration.description)}")
    for name in (*TABLES, *VIEWS):
        comments += (
            f"COMMENT ON COLUMN {name}.{column.name} IS {literal(column.description)}"
            for column in columns(connection, name)
        )
    connection.execute(";".join(comments))


def drop_schema(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute(
        ";".join(f"DROP {each.kind} IF EXISTS {name}" for name, each in reversed(declarations().items()))
    )


def columns(connection: duckdb.DuckDBPyConnection, name: str) -> list[Column]:
    described = {
        column: text
        for declaration in (*reversed(declarations().values()), declarations()[name])
        for column, text in declaration.comments.items()
    }
    relation = connection.sql(f"FROM {name}")
    return [
        Column(column, str(kind), described[column])
        for column, kind in zip(relation.columns, relation.types, strict=True)
    ]
