"""Checks on a table's rows. Rows that fail a blocking check are never stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from lrmc.declarations import declarations
from lrmc.errors import LrmcError, summarise
from lrmc.warehouse.reading import among
from lrmc.warehouse.working import Tables


@dataclass(frozen=True)
class Check:
    name: str
    description: str
    find: Callable[[Tables, list[int]], list[str]]  # a line for each fault in these seasons
    is_blocking: bool = True


@dataclass(frozen=True)
class Verdict:
    asset: str
    check: Check
    faults: list[str]


class CheckFailedError(LrmcError):
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict
        remedy = (
            "Mend the games at the source or in a corrections file. Then run the same command again, or the job "
            "rate_seasons for that season."
            if verdict.asset == "raw_games"
            else "If the games are wrong, mend them, and run `lrmc refresh --season` with their season."
        )
        super().__init__(
            f"The check {verdict.asset}.{verdict.check.name} failed, so those rows were not stored and nothing was "
            f"published.\n{summarise(verdict.faults)}\n{remedy}"
        )


def sql_check(name: str, description: str, sql: str, is_blocking: bool = True) -> Check:
    """`sql` selects a line for each fault, and may have `$SEASONS` for the condition on `season`."""

    def find(tables: Tables, seasons: list[int]) -> list[str]:
        return [line for (line,) in tables.connection.execute(sql.replace("$SEASONS", among(seasons))).fetchall()]

    return Check(name, description, find, is_blocking)


def key_checks(tables: Sequence[str]) -> list[Check]:
    """One check of the `Key:` lines in the tables' SQL files, if any has one."""
    keys = {table: key for table in tables if (key := declarations()[table].key)}
    queries = (
        f"SELECT 'Duplicate key of {table} ({key}): ' || concat_ws(', ', {key}) || '.' "
        f"FROM {table} WHERE {'$SEASONS' if 'season' in key else 'true'} GROUP BY {key} HAVING count(*) > 1"
        for table, key in keys.items()
    )
    description = " ".join(f"No two rows of {table} share {key}." for table, key in keys.items())
    return [sql_check("unique_keys", description, " UNION ALL ".join(queries) + " ORDER BY 1")] if keys else []
