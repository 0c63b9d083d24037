"""The SQL files of `lrmc_sql`, read as declarations. Each file in its folders is one table, view or macro."""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from graphlib import TopologicalSorter
from importlib.resources import files

# These describe the columns that many others share, so they come first.
_LEADING = ("warehouse_info", "seasons", "games", "weekly_ratings")
_COLUMN_COMMENT = re.compile(r"^\s+(?:.* AS (\w+)|(\w+) [A-Z\[\]]+),? -- (.+)$", re.MULTILINE)
_TYPED_COLUMN = re.compile(r"^\s+(\w+) ([A-Z\[\]]+),?(?: --|$)", re.MULTILINE)
_NAME_USED = re.compile(r"(?:FROM|JOIN) (\w+)|(\w+)\(")


@dataclass(frozen=True)
class Declaration:
    kind: str
    sql: str
    description: str
    key: str | None
    comments: dict[str, str]

    @property
    def types(self) -> dict[str, str]:
        """The columns of a table that lists them."""
        return dict(_TYPED_COLUMN.findall(self.sql))


def read_sql(name: str) -> str:
    return (files("lrmc_sql") / f"{name}.sql").read_text(encoding="utf-8")


@cache
def declarations() -> dict[str, Declaration]:
    found = {}
    for kind in "table", "view", "macro":
        for name in sorted(file.name.removesuffix(".sql") for file in (files("lrmc_sql") / f"{kind}s").iterdir()):
            sql = read_sql(f"{kind}s/{name}")
            heading = [line[3:] for line in sql.partition("CREATE")[0].splitlines()]
            key = heading.pop().removeprefix("Key: ") if heading[-1].startswith("Key: ") else None
            comments = {alias or column: text for alias, column, text in _COLUMN_COMMENT.findall(sql)}
            found[name] = Declaration(kind, sql, " ".join(heading), key, comments)
    return {name: found[name] for name in _LEADING} | found


def names_of(kind: str) -> list[str]:
    return [name for name, declared in declarations().items() if declared.kind == kind]


def used_by(name: str) -> list[str]:
    """The objects that this one's SQL names, in its order."""
    named = _NAME_USED.findall(re.sub("--.*", "", declarations()[name].sql))
    return [used for table, call in named if (used := table or call) in declarations() and used != name]


def creation_order() -> list[str]:
    """Each object after those that its SQL uses."""
    return list(TopologicalSorter({name: used_by(name) for name in declarations()}).static_order())


@cache
def schema_version() -> str:
    """Changes with any declaration."""
    return f"{zlib.crc32(''.join(declared.sql for declared in declarations().values()).encode()):08x}"
