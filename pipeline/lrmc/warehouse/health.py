"""Whether anyone needs to act: the one judgement behind `lrmc status --check` and Dagster's check `healthy`."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import duckdb

from lrmc.clock import results_due_before, running_season, utc_now
from lrmc.model.constants import USUAL_CANCELLATIONS
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import query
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


def health(connection: duckdb.DuckDBPyConnection, db: Path) -> Health:
    info, now, failure = read_info(connection), utc_now(), last_failure(db)
    alarms = [f"The last run failed: {failure.cause}"] if failure and failure.is_alarm else []
    alarms += [
        row["problem"] for row in query(connection, "SELECT DISTINCT problem FROM fetches WHERE is_alarm ORDER BY 1")
    ]
    if info.is_simulated:
        return Health(failure, 0, alarms)

    year = running_season(now)
    (state,) = query(
        connection,
        """
        SELECT
            count(*) FILTER (
                season = $year AND state = 'to_come' AND game_date < $sunday AND (home_is_fbs OR away_is_fbs)
            ) AS overdue,
            bool_or(season = $year AND season_stage = 'over') AS is_over,
            (SELECT bool_or(is_college_football) FROM logit_params) AS is_college_football,
            (SELECT loaded_at FROM seasons WHERE season = $year) AS loaded_at
        FROM games
        """,
        year=year,
        sunday=results_due_before(),
    )
    if datetime(year, 9, 8) <= now < datetime(year + 1, 2, 1) and not state["is_over"]:
        if state["overdue"] > USUAL_CANCELLATIONS:
            alarms.append(f"{state['overdue']} results of {year} are overdue.")
        elif state["loaded_at"] is None and state["is_college_football"]:
            alarms.append(f"The running season, {year}, has not been loaded.")
        elif state["loaded_at"] and now - state["loaded_at"] > _LONGEST_BETWEEN_REFRESHES:
            alarms.append(f"{year} was last refreshed on {state['loaded_at']:%F}.")
    return Health(failure, state["overdue"], alarms)
