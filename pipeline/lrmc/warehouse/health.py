"""Whether anyone needs to act: the one judgement behind `lrmc status --check` and Dagster's check `healthy`."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import duckdb

from lrmc.clock import results_due_before, running_season, utc_now
from lrmc.model.constants import USUAL_CANCELLATIONS
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import Rows, among, query
from lrmc.warehouse.runs import Failure, failures

_LONGEST_BETWEEN_REFRESHES = timedelta(days=8)


@dataclass(frozen=True)
class Health:
    failure: Failure | None  # the last, however old
    overdue_results: int
    alarms: list[str]


def last_failure(db: Path) -> Failure | None:
    """The latest that is still an alarm, or else the latest of all."""
    return max(reversed(failures(db)), key=lambda failure: failure.is_alarm, default=None)


def overdue_games(connection: duckdb.DuckDBPyConnection, seasons: Iterable[int]) -> Rows:
    """The games with an FBS side that are still to come, though their results are due."""
    return query(
        connection,
        "SELECT game_id, season, game_date, home_team, away_team FROM games "
        f"WHERE {among(seasons)} AND state = 'to_come' AND game_date < $due",
        due=results_due_before(),
    )


def health(connection: duckdb.DuckDBPyConnection, db: Path) -> Health:
    info, now, failure = read_info(connection), utc_now(), last_failure(db)
    alarms = [f"The last run failed: {failure.cause}"] if failure and failure.is_alarm else []
    alarms += [
        row["problem"] for row in query(connection, "SELECT DISTINCT problem FROM fetches WHERE is_alarm ORDER BY 1")
    ]
    if info.is_simulated:
        return Health(failure, 0, alarms)

    year = running_season(now)
    overdue = len(overdue_games(connection, [year]))
    (state,) = query(
        connection,
        """
        SELECT
            (SELECT bool_or(season_stage = 'over') FROM games WHERE season = $year) AS is_over,
            (SELECT bool_or(is_college_football) FROM logit_params) AS is_college_football,
            (SELECT loaded_at FROM seasons WHERE season = $year) AS loaded_at
        """,
        year=year,
    )
    if datetime(year, 9, 8) <= now < datetime(year + 1, 2, 1) and not state["is_over"]:
        if overdue > USUAL_CANCELLATIONS:
            alarms.append(f"{overdue} results of {year} are overdue.")
        elif state["loaded_at"] is None and state["is_college_football"]:
            alarms.append(f"The running season, {year}, has not been loaded.")
        elif state["loaded_at"] and now - state["loaded_at"] > _LONGEST_BETWEEN_REFRESHES:
            alarms.append(f"{year} was last refreshed on {state['loaded_at']:%F}.")
    return Health(failure, overdue, alarms)
