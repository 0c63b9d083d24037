"""What a file says of itself: which release's layout and model it holds."""

import json
from dataclasses import dataclass, fields
from datetime import datetime

import duckdb

from lrmc.declarations import declarations, schema_version
from lrmc.model.version import MODEL_VERSION

FORMAT_VERSION = 3

# Format 1 does not list which objects are ours.
_FORMAT_1 = {
    "table": "warehouse_info seasons games raw_games corrections fbs_games training_games logit_params weekly_ratings "
    "ratings non_fbs_ratings rated_weeks priors transition_matrix predictions season_odds lines polls "
    "published_ratings lrmc_pending",
    "view": "team_games all_ratings conference_ratings best_teams poll_differences rating_changes scorecard",
    "macro": "name_key team_id_of team_history rating_parts explain_rating ratings_as_of",
}


@dataclass(frozen=True)
class Info:
    """The row of `warehouse_info`, with defaults for what format 1 lacks."""

    format_version: int
    is_simulated: bool
    publish_id: str | None
    published_at: datetime | None
    source: str | None = None
    source_columns: str | None = None
    model: str | None = None
    model_version: str = "1"
    schema_version: str = ""
    objects: tuple[str, ...] = tuple(f"{kind} {name}" for kind, names in _FORMAT_1.items() for name in names.split())

    @property
    def model_file(self) -> str | None:
        """The name of the user's."""
        return json.loads(self.model)["file"] if self.model else None

    @property
    def is_of_this_release(self) -> bool:
        versions = self.format_version, self.model_version, self.schema_version
        return versions == (FORMAT_VERSION, MODEL_VERSION, schema_version())


def read_info(connection: duckdb.DuckDBPyConnection) -> Info:
    relation = connection.sql("FROM warehouse_info")
    names, rows = relation.columns, relation.fetchall()
    known = {field.name for field in fields(Info)}
    if len(rows) != 1 or not {"format_version", "is_simulated", "publish_id", "published_at"} <= set(names):
        raise duckdb.DataError("warehouse_info is not the one row that lrmc writes")
    return Info(**{name: value for name, value in zip(names, rows[0], strict=True) if name in known})


def stamp(connection: duckdb.DuckDBPyConnection) -> None:
    """Mark the file as this release's."""
    objects = [f"{declared.kind} {name}" for name, declared in declarations().items()]
    connection.execute(
        "UPDATE warehouse_info SET format_version = ?, model_version = ?, schema_version = ?, objects = ?",
        [FORMAT_VERSION, MODEL_VERSION, schema_version(), objects],
    )
