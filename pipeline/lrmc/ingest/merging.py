"""Judging a reply. It adds and corrects at once; what it lacks is kept by name, until a later sound one lacks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from lrmc.ingest.plan import A_DAY
from lrmc.model.games.cleaning import IS_PLACEHOLDER, SIDES
from lrmc.model.games.faults import describe_games
from lrmc.sources.feeds.feed import Feed
from lrmc.sources.schemas import DEFAULTS, HAS_SIDE_MARKED_FBS, with_defaults
from lrmc.warehouse.frames import is_same

# A reply that lacks more than both of these is broken.
_A_FEW, _A_SMALL_SHARE = 10, 1 / 20

_NOT_LISTED = "is not listed"
_RESULT = ("completed", "home_points", "away_points", "is_forfeit")
_TOTAL = pl.col("home_points") + pl.col("away_points")
_HAS_RESULT = pl.col("completed") & _TOTAL.ne_missing(0)


@dataclass(frozen=True)
class Gaps:
    """How a reply falls short of what is stored."""

    reply: pl.DataFrame
    key: list[str]
    # Each row as it is to be kept, with a sentence, `item`, that names it and what it lacks.
    rows: pl.DataFrame = field(default_factory=pl.Schema({"item": pl.String}).to_frame)
    is_broken: bool = False
    refusal: str | None = None  # why nothing of the reply can be believed

    def merged(self, since: Mapping[str, datetime], now: datetime) -> tuple[pl.DataFrame, dict[str, datetime]]:
        """The rows to store, and since when each item has been kept."""
        lacking = {item: since.get(item, now) for item in self.rows["item"]}
        kept = {item: moment for item, moment in lacking.items() if self.is_broken or now - moment < A_DAY}
        if not kept:
            return self.reply, kept
        rows = self.rows.filter(pl.col("item").is_in(list(kept))).select(self.reply.columns)
        return pl.concat([self.reply.join(rows, on=self.key, how="anti", maintain_order="left"), rows]), kept


def gaps_in_games(stored: pl.DataFrame, reply: pl.DataFrame, is_same_source: bool) -> Gaps:
    """Sources differ in their columns and lower divisions, so another's games count only for the FBS's results."""
    if stored.is_empty() or is_same(stored, with_defaults(reply)):
        return Gaps(with_defaults(reply), ["game_id"])
    before, listed = _comparable(stored), _comparable(reply)
    results = before.filter(_HAS_RESULT, HAS_SIDE_MARKED_FBS | ~HAS_SIDE_MARKED_FBS.any())
    if not is_same_source:
        before = results.join(listed.filter(_HAS_RESULT), on="game_id", how="anti")
    rows = _lacking(_still_standing(before, listed), listed, ["game_id"], ignoring=_RESULT)
    lost = (
        results.join(rows, on="game_id", how="semi").join(listed.filter(_HAS_RESULT), on="game_id", how="anti").height
    )

    unpacked = (pl.coalesce(pl.col("result").struct.field(name), name) for name in _RESULT)
    rows = with_defaults(rows.with_columns(*unpacked, item=pl.Series(describe_games(rows), dtype=pl.String)))
    refusal = f"lacks {lost} of the {results.height} stored results" if lost > max(_A_FEW, results.height / 2) else None
    return Gaps(with_defaults(reply), ["game_id"], rows, lost > _A_FEW or _is_many(rows, stored.height, reply), refusal)


def gaps_in_feed(feed: Feed, stored: pl.DataFrame, reply: pl.DataFrame, games: pl.DataFrame) -> Gaps:
    """Rows that make a whole, such as one week's poll, are missed only when the whole has become smaller."""
    if stored.is_empty() or is_same(stored, reply):
        return Gaps(reply, feed.key)
    whole = list(feed.whole or feed.key)
    sizes = stored.group_by(whole).len().join(reply.group_by(whole).len("listed"), on=whole, how="left")
    shrunk = sizes.filter(pl.col("listed").fill_null(0) < pl.col("len"))
    rows = _lacking(stored, reply, feed.key)
    rows = rows.join(rows.filter(reason=_NOT_LISTED).join(shrunk, on=whole, how="anti"), on=feed.key, how="anti")

    name = pl.concat_str((f"{column} " + pl.col(column).cast(pl.String) for column in whole), separator=", ")
    if "game_id" in whole:
        teams = games.unique("game_id").select("game_id", teams=pl.format(" ({} at {})", "away_team", "home_team"))
        rows, name = (
            rows.join(teams, on="game_id", how="left"),
            pl.format("game {}", "game_id") + pl.col("teams").fill_null(""),
        )
    rows = rows.with_columns(item=pl.format("In the {} of {}, {} {}.", pl.lit(feed.noun), "season", name, "reason"))
    return Gaps(reply, feed.key, rows, _is_many(rows, sizes.height, reply))


def _lacking(stored: pl.DataFrame, reply: pl.DataFrame, key: list[str], ignoring: Sequence[str] = ()) -> pl.DataFrame:
    """The stored rows that the reply does not list, and the reply's rows with their blanks filled, with a `reason`."""
    values = [name for name in reply.columns if name not in (*key, *ignoring)]
    blanks = (
        pl.when(pl.col(name).is_null(), pl.col(f"{name}_stored").is_not_null()).then(pl.lit(name)) for name in values
    )
    filled = (
        reply.join(stored, on=key, suffix="_stored")
        .with_columns(blanks=pl.concat_str(blanks, separator=", ", ignore_nulls=True))
        .filter(pl.col("blanks") != "")
        .select(
            *key,
            *ignoring,
            *(pl.coalesce(name, f"{name}_stored") for name in values),
            reason="lacks " + pl.col("blanks"),
        )
    )
    missing = stored.join(reply, on=key, how="anti").with_columns(reason=pl.lit(_NOT_LISTED))
    return pl.concat([missing, filled.select(missing.columns)])


def _is_many(rows: pl.DataFrame, stored: int, reply: pl.DataFrame) -> bool:
    """More than a small share of what is stored, or a whole column, or all."""
    has_lost_a_column = any(
        rows["reason"].str.contains(name).any() for name in reply.columns if not reply[name].count()
    )
    most = _A_FEW if has_lost_a_column else max(_A_FEW, _A_SMALL_SHARE * stored)
    return rows["item"].n_unique() > (most if reply.height else 0)


def _comparable(games: pl.DataFrame) -> pl.DataFrame:
    """Each real game once, with its result as one value."""
    return (
        games.filter(~IS_PLACEHOLDER)
        .unique("game_id", keep="last", maintain_order=True)
        .with_columns(result=pl.when(_HAS_RESULT).then(pl.struct(_RESULT)))
    )


def _still_standing(stored: pl.DataFrame, listed: pl.DataFrame) -> pl.DataFrame:
    """The stored games that the reply does not contradict, each with the side at home that it now has."""
    # A blank takes nothing away where the stored value is the default.
    stored = stored.with_columns(pl.col(name).replace(default, None) for name, default in DEFAULTS.items())
    other_side = {"home": "away", "away": "home"}
    mirrored = stored.rename(lambda name: other_side.get(name[:4], name[:4]) + name[4:])
    mirrored = mirrored.with_columns(result=pl.when(_HAS_RESULT).then(pl.struct(_RESULT))).select(stored.columns)
    same = ["game_id", "home_team_id", "away_team_id"]
    games = pl.concat([stored, mirrored]).unique(same).join(listed.select(*same, "cancelled", "kickoff"), on=same)

    # A game that is called off, has a later date, or stands under another id has really lost its result.
    is_withdrawn = pl.col("cancelled_right") | (pl.col("kickoff_right") > pl.col("kickoff") + pl.duration(days=1))
    replaced = _replaced(stored, listed)
    has_lost_result = is_withdrawn.fill_null(False) | pl.col("game_id").is_in(replaced)
    games = games.with_columns(pl.when(~has_lost_result).then("result")).select(stored.columns)
    return pl.concat([games, stored.join(listed, on="game_id", how="anti").filter(~pl.col("game_id").is_in(replaced))])


def _replaced(stored: pl.DataFrame, listed: pl.DataFrame) -> list[int]:
    """The stored games that the reply has under another id: doubles, and rows of a file without ids once edited."""
    unchanged = ["game_id", "completed", "home_points", "away_points"]
    gone = stored.join(listed, on=unchanged, how="anti", nulls_equal=True)
    new = listed.join(stored, on=unchanged, how="anti", nulls_equal=True)["game_id"]
    pairs = _by_side(gone).join(_by_side(listed), on="team", suffix="_listed")

    apart = (pl.col("kickoff") - pl.col("kickoff_listed")).abs()
    is_same_day, is_same_week = (apart < pl.duration(days=1)).fill_null(True), apart < pl.duration(days=4)
    is_same_pair, is_same_score = (pl.col(name).eq_missing(pl.col(f"{name}_listed")) for name in ("opponent", "score"))
    is_same_result = pl.col("completed_listed") & (pl.sum_horizontal(is_same_day, is_same_pair, is_same_score) >= 2)
    is_same_game = pl.when("completed").then(is_same_result).otherwise(is_same_pair | is_same_week)
    # Other sports have doubleheaders.
    is_double = pl.col("is_division_one") & is_same_pair & (apart < pl.duration(days=1))
    is_another = (pl.col("game_id") != pl.col("game_id_listed")) & (
        pl.col("game_id_listed").is_in(new.implode()) | is_double
    )
    return pairs.filter(is_another, is_same_game)["game_id"].to_list()


def _by_side(games: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(
        games.select(
            *("game_id", "kickoff", "completed"),
            team=f"{side}_team_id",
            opponent=f"{other}_team_id",
            score=pl.format("{}-{}", f"{side}_points", f"{other}_points"),
            is_division_one=pl.col(f"{side}_classification").is_in(["fbs", "fcs"]),
        )
        for side, other in (SIDES, SIDES[::-1])
    )
