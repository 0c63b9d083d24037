"""The SQL files of `lrmc_sql`, read as declarations. Each file in its folders is one table, view or macro."""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

import duckdb

# These describe the columns that many others share, so they come first.
_LEADING = ("warehouse_info", "seasons", "games", "weekly_ratings")
# DuckDB keeps no comment. A line's is of the name that it ends with after AS, or else starts with.
_COLUMN_COMMENT = re.compile(r"^\s+(?:.* AS (\w+),?|(\w+) .*?) -- (.+)$", re.MULTILINE)
_NAME_USED = re.compile(r"(?:FROM|JOIN) (\w+)|(\w+) \(")


@dataclass(frozen=True)
class Declaration:
    kind: str
    sql: str
    description: str
    key: str | None
    comments: dict[str, str]

    @property
    def words(self) -> str:
        """The statement without its comments or layout."""
        text, tokens = self.sql.encode(), duckdb.tokenize(self.sql)
        ends = [start for start, _ in tokens[1:]] + [len(text)]
        words = (
            text[start:end]
            for (start, kind), end in zip(tokens, ends, strict=True)
            if kind != duckdb.token_type.comment
        )
        return b" ".join(word.strip() for word in words).decode()


def read_sql(name: str) -> str:
    return (files("lrmc_sql") / f"{name}.sql").read_text(encoding="utf-8")


@cache
def declarations() -> dict[str, Declaration]:
    found = {}
    for kind in "table", "view", "macro":
        listed = (re.fullmatch(r"(\w+)\.sql", file.name) for file in (files("lrmc_sql") / f"{kind}s").iterdir())
        for name in sorted(match[1] for match in listed if match):
            sql = read_sql(f"{kind}s/{name}")
            heading = [line[3:] for line in sql.partition("CREATE")[0].splitlines()]
            key = heading.pop().removeprefix("Key: ") if heading[-1].startswith("Key: ") else None
            comments = {alias or column: text for alias, column, text in _COLUMN_COMMENT.findall(sql)}
            found[name] = Declaration(kind, sql, " ".join(heading), key, comments)
    return {name: found[name] for name in _LEADING} | found


def names_of(kind: str) -> list[str]:
    return [name for name, declared in declarations().items() if declared.kind == kind]


@cache
def used_by(name: str) -> list[str]:
    """The objects that this one's SQL names, in its order."""
    named = _NAME_USED.findall(declarations()[name].words)
    return [used for table, call in named if (used := table or call) in declarations() and used != name]


def creation_order() -> list[str]:
    """Each object after those that its SQL uses."""
    return list(TopologicalSorter({name: used_by(name) for name in declarations()}).static_order())


@cache
def schema_version() -> str:
    """Changes with any declaration, but not with its comments."""
    return f"{zlib.crc32(' '.join(declared.words for declared in declarations().values()).encode()):08x}"
