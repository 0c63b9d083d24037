"""`lrmc status`: what the warehouse holds, and whether anyone needs to act."""

from typing import Annotated

from typer import Option

from lrmc import wording
from lrmc.cli.options import Db, Format, FormatOption
from lrmc.cli.output import opened, say, show
from lrmc.declarations import read_sql
from lrmc.errors import LrmcError
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.health import Health, health, last_failure
from lrmc.warehouse.lookup import rated_week
from lrmc.warehouse.reading import DEFAULT_DB, query
from lrmc.wording import spans

_MOST_LISTED = 25


def status(
    check: Annotated[bool, Option("--check", help="Fail if the last run did, or the ratings are stale.")] = False,
    db: Db = DEFAULT_DB,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show how far the games run, their source, what is kept against it, the last publish and the last failure."""
    if not db.exists() and (failure := last_failure(db)):
        raise LrmcError(f"Nothing is published at {db}. A run failed at {failure.time:%F %T} UTC: {failure.cause}")
    with opened(db, form) as connection:
        info, latest = read_info(connection), rated_week(connection, None, None)
        seasons = query(connection, "FROM seasons WHERE is_rated ORDER BY season")
        used = "; ".join(
            f"{row['input']} {spans(row['seasons'])}" for row in query(connection, read_sql("inputs_used"))
        )
        corrections = query(connection, "FROM corrections ORDER BY game_id")
        kept = [row["item"] for row in query(connection, "FROM kept_rows ORDER BY season DESC, table_name, item")]
        problems = [
            row["problem"]
            for row in query(connection, "SELECT DISTINCT problem FROM fetches WHERE problem IS NOT NULL ORDER BY 1")
        ]
        state = health(connection, db)
    failure = state.failure
    unmatched = ", ".join(str(row["game_id"]) for row in corrections if row["season"] is None)
    facts = {
        "warehouse": str(db.resolve()),
        "is_simulated": info.is_simulated,
        "seasons": spans([row["season"] for row in seasons]),
        "season": latest["season"],
        "week": latest["week"],
        "games_through": latest["games_through"],
        "overdue_results": state.overdue_results,
        "source": info.source,
        "model_version": info.model_version,
        "model_file": info.model_file,
        "inputs": used,
        "corrections": len(corrections),
        "unmatched_corrections": unmatched or None,
        "kept": " ".join(kept) or None,
        "source_problems": " ".join(problems) or None,
        "last_publish": info.published_at,
        "last_failure": failure and failure.time,
        "last_failure_cause": failure and failure.cause,
    }
    if not form.is_for_people:
        show([facts], form, {})
        return _alarm(state, check)
    said = {
        "Warehouse": facts["warehouse"],
        "Rated seasons": facts["seasons"],
        "Latest": wording.week_title(latest),
        "Overdue results": state.overdue_results,
        "Source": facts["source"],
        "Model": f"yours, {info.model_file}, on {info.model_version}" if info.model else info.model_version,
        "Inputs beyond scores": used or "none",
        "Corrections": f"{len(corrections)}{unmatched and f'; these match no game: {unmatched}'}",
        "Last publish": f"{info.published_at:%F %T} UTC",
        "Last failure": "none",
    }
    if failure:
        since = "AFTER the last publish" if failure.is_alarm else "no longer an alarm"
        said["Last failure"] = f"{failure.time:%F %T} UTC, {since}: {failure.cause}"
    lines = [*said.items(), *_listed("Source problem", problems), *_listed("Kept against the source", kept)]
    show([{"item": item, "state": words} for item, words in lines], form, {"Item": "item", "State": "state"})
    _alarm(state, check)


def _listed(heading: str, lines: list[str]) -> list[tuple[str, str]]:
    rest = [f"And {len(lines) - _MOST_LISTED} more; --format json has all."] if len(lines) > _MOST_LISTED else []
    return [(heading, line) for line in lines[:_MOST_LISTED] + rest]


def _alarm(state: Health, is_fatal: bool) -> None:
    if state.alarms and is_fatal:
        raise LrmcError(" ".join(state.alarms))
    for alarm in state.alarms:
        say(alarm)
