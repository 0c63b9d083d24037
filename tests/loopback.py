"""A stand-in on 127.0.0.1 for the CollegeFootballData API and the sportsdataverse files.

with Loopback(games) as server:
    source = open_source("cfbd", api_key=server.api_key, cfbd_url=server.cfbd_url)
    server.faults.extend([UNAVAILABLE, cut_short()])  # what the next two requests get
    server.games = other_games  # served from now on
"""

import io
import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import polars as pl

from lrmc.clock import running_season
from lrmc.sources.feeds.optional import BOX_SCORES, COACHES, POLLS, RECRUITING, TEAMS
from lrmc.sources.schemas import RAW_GAMES

SPREADS = pl.Schema({"game_id": pl.Int64, "season": pl.Int32, "provider": pl.String, "spread": pl.Float64})
SIDES = ("home", "away")
POLL_NAMES = {"AP": "AP Top 25", "Coaches": "Coaches Poll", "CFP": "Playoff Committee Rankings"}
TAGS = {
    "betting": "espn_cfb_betting",
    "team_box": "espn_cfb_team_box",
    "cfb_matchup_line": "cfb_matchup_line",
    **{stem: stem for stem in ("cfb_schedules", "cfb_poll_analytics", "cfb_team_info", "cfb_team_talent")},
}
FIRST_FILES = dict.fromkeys(TAGS, 2004) | {"cfb_schedules": 2001, "cfb_team_info": 2001, "cfb_team_talent": 2005}
FIRST_FILES["cfb_matchup_line"] = 2015
VALID_VALUES = {
    "seasonType": {"regular", "postseason", "allstar", "spring_regular", "spring_postseason", "both"},
    "classification": {"fbs", "fcs", "ii", "iii", "ii/iii"},
}


@dataclass(frozen=True)
class Reply:
    """A scripted reply. With no status, the true reply is sent, late or cut short as the rest says."""

    status: int | None = None
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    delay_seconds: float = 0
    is_cut_short: bool = False
    hangs_up: bool = False


@dataclass(frozen=True)
class Request:
    path: str
    query: dict[str, str]
    authorization: str | None


def json_reply(document, status=200):
    return Reply(status, json.dumps(document).encode(), {"Content-Type": "application/json"})


def redirect(url):
    return Reply(302, headers={"Location": url})


def cut_short():
    return Reply(is_cut_short=True)


def slow(seconds):
    return Reply(delay_seconds=seconds)


QUOTA_SPENT = json_reply({"message": "Monthly call quota exceeded."}, 429)
TOO_MANY_REQUESTS = Reply(429, b"Too Many Requests")
SERVER_ERROR = json_reply({"message": "Internal Server Error"}, 500)
BAD_GATEWAY = Reply(502, b"<html><body>Bad gateway</body></html>", {"Content-Type": "text/html"})
UNAVAILABLE = json_reply({"message": "Please try again later."}, 503)
HTML_PAGE = Reply(200, b"<!DOCTYPE html><html><body>Sign in</body></html>", {"Content-Type": "text/html"})
NOT_FOUND = Reply(404, b"Not Found")
HANG_UP = Reply(hangs_up=True)


class Loopback:
    """Serves `games`, `lines` and `polls`, which a test may replace at any time.

    Each request takes the first of `faults`; with none left it gets `outage`, its path's entry in `outages`, or the
    true reply. `requests` logs them all. A season file takes two requests, because of its redirect.
    """

    def __init__(self, games=None, lines=None, polls=None, feeds=None, api_key="loopback/Key+0123456789"):
        self.games = RAW_GAMES.to_frame() if games is None else games
        self.lines = SPREADS.to_frame() if lines is None else lines
        self.polls = POLLS.empty() if polls is None else polls
        self.feeds = feeds or {}  # the other feeds' rows, by table
        self.api_key = api_key
        self.faults = deque()
        self.outage = None
        self.outages = {}
        self.requests = []
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.cfbd_url = f"http://127.0.0.1:{self._server.server_port}"
        self.sportsdataverse_url = f"{self.cfbd_url}/releases/cfb_schedules"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def environment(self):
        """The variables that point a command at this server."""
        return {
            "CFBD_API_KEY": self.api_key,
            "LRMC_CFBD_URL": self.cfbd_url,
            "LRMC_SPORTSDATAVERSE_URL": self.sportsdataverse_url,
        }

    def seasons_asked(self, path="/games"):
        return [int(request.query["year"]) for request in self.requests if request.path == path]

    def true_reply(self, request):
        folder, _, file = request.path.rpartition("/")
        if folder.startswith(("/releases", "/objects")):
            stem, _, season = file.removesuffix(".parquet").rpartition("_")
            rows = self._file(stem, int(season))
            if rows.is_empty():
                return NOT_FOUND
            is_release = folder == f"/releases/{TAGS[stem]}"
            return (
                redirect(f"/objects/{file}")
                if is_release
                else Reply(200, parquet_bytes(rows))
                if folder == "/objects"
                else NOT_FOUND
            )
        routes = {
            "/games": self._games,
            "/lines": self._lines,
            "/rankings": self._rankings,
            "/games/teams": self._box_scores,
        }
        routes |= {"/recruiting/teams": self._recruiting, "/coaches": self._coaches, "/teams": self._teams}
        if request.path not in routes:
            return json_reply({"message": "Not Found"}, 404)
        if request.authorization != f"Bearer {self.api_key}":
            return json_reply({"message": "Unauthorized. A valid key is needed."}, 401)
        if details := _invalid_parameters(request):
            return json_reply({"message": "Validation Failed", "details": details}, 400)
        return json_reply(routes[request.path](request.query))

    def _games(self, query):
        games = _selected(self.games, query, "week")
        if wanted := query.get("classification"):
            games = games.filter(pl.any_horizontal(pl.col("^.*_classification$") == wanted))
        return api_rows(games.sort("season_type", "week", "kickoff", maintain_order=True))

    def _lines(self, query):
        offers = self._offers().partition_by("game_id", as_dict=True)
        return [
            {
                **{key: game[key] for key in ("id", "season", "seasonType", "week", "homeTeam", "awayTeam")},
                "lines": offers.get((game["id"],), self._offers().clear())
                .select("provider", "spread", overUnder="over_under")
                .to_dicts(),
            }
            for game in api_rows(_selected(self.games, query, "week"))
        ]

    def _offers(self):
        """`lines`, with an over/under of 50.5 unless it has that column."""
        return self.lines if "over_under" in self.lines.columns else self.lines.with_columns(over_under=50.5)

    def _rows(self, feed, season):
        return self.feeds.get(feed.table, feed.empty()).filter(season=int(season))

    def _box_scores(self, query):
        games = _selected(self.games, query, "week")
        sides = _box_text(self._rows(BOX_SCORES, query["year"]).join(games, on="game_id", how="semi"), "-")
        categories = sides.columns[3:]
        return [
            {
                "id": game_id,
                "teams": [
                    {
                        "teamId": side["team_id"],
                        "stats": [{"category": name, "stat": side[name]} for name in categories],
                    }
                    for side in both.to_dicts()
                ],
            }
            for (game_id,), both in sides.group_by("game_id")
        ]

    def _recruiting(self, query):
        return self._rows(RECRUITING, query["year"]).select("team", "points", year="season").to_dicts()

    def _coaches(self, query):
        return [
            {"firstName": "A", "lastName": coach, "seasons": [{"teamId": team, "year": year, "games": games}]}
            for year, team, coach, games in self._rows(COACHES, query["year"]).rows()
        ]

    def _teams(self, query):
        named = {"id": "team_id", "school": "team", "alternateNames": "other_names", "division": "conference_division"}
        teams = self._rows(TEAMS, query["year"])
        return teams.select(
            "mascot",
            "abbreviation",
            "conference",
            "color",
            alternateColor=pl.col("second_color").fill_null("#null"),
            **named,
        ).to_dicts()

    def _file(self, stem, season):
        games = self.games.filter(season=season)
        if season < FIRST_FILES[stem] or (stem == "cfb_team_info" and season == running_season()):
            return pl.DataFrame()  # the teams file is not rebuilt in season
        if stem == "cfb_schedules":
            return with_late_flags(season_frame(games))
        if stem == "betting":
            # Played games only: one provider's line, with whatever it lacks made up.
            played = games.filter("completed").select("game_id", "season")
            offers = self._offers().drop("season").unique("game_id", keep="first")
            return played.join(offers, on="game_id", how="left").select(
                *("game_id", "season"),
                home_team_spread=pl.col("spread").fill_null(-2.5),
                over_under=pl.col("over_under").fill_null(55.5),
                game_spread_available=pl.col("spread").is_not_null(),
            )
        if stem == "cfb_matchup_line":
            # It is built from the season's plays.
            return self._matchups(games) if games["completed"].any() else pl.DataFrame()
        if stem == "cfb_poll_analytics":
            kind = pl.when(pl.col("season_type") == "regular").then(2).otherwise(3)
            return self.polls.filter(season=season).select(
                "season",
                "team_id",
                pl.col("poll").str.to_lowercase(),
                season_type=kind,
                week="source_week",
                rank="poll_rank",
            )
        if stem == "team_box":
            return _box_text(self._rows(BOX_SCORES, season), "/")
        if stem == "cfb_team_talent":
            return self._rows(RECRUITING, season).select("season", "team", "team_id", talent_composite="points")
        return self._rows(TEAMS, season).select(
            *("team_id", "mascot", "abbreviation", "conference", "color"),
            **{f"alt_name{n + 1}": pl.col("other_names").list.get(n, null_on_oob=True) for n in range(3)},
            school="team",
            division="conference_division",
            alt_color="second_color",
        )

    def _matchups(self, games):
        """FBS against FBS, played or not, with no bowls but the playoff. A line is the mean of the providers'."""
        is_bowl = (pl.col("season_type") == "postseason") & pl.col("playoff_round").is_null()
        file = games.filter(~is_bowl, home_classification="fbs", away_classification="fbs").select(
            pl.col("game_id", "season", "week", "^.*_team_id$", "^.*_points$").cast(pl.Int64),
            *("season_type", "home_team", "away_team"),
        )
        # One coach a team, on all of its rows: last season's main coach if still listed, else by games.
        coaches = self._rows(COACHES, games["season"][0])
        last = self._rows(COACHES, games["season"][0] - 1)
        main = last.filter(pl.col("games") * 2 > pl.col("games").sum().over("team_id"))
        heads = pl.concat(
            [coaches.join(main, on=["team_id", "coach"], how="semi"), coaches.sort("games", descending=True)]
        ).unique("team_id", keep="first")
        for side in SIDES:
            named = heads.select(**{f"{side}_team_id": "team_id", f"{side}_head_coach": "A " + pl.col("coach")})
            file = file.join(named, on=f"{side}_team_id", how="left")
        means = self._offers().group_by("game_id").agg(pl.col("spread", "over_under").mean())
        return file.join(means, on="game_id", how="left").sort("week", "game_id")

    def _rankings(self, query):
        polls = _selected(self.polls, query, "source_week")
        weeks = polls.group_by("season", "season_type", "source_week", maintain_order=True)
        return [
            {
                "season": season,
                "seasonType": season_type,
                "week": week,
                "polls": [
                    {
                        "poll": POLL_NAMES.get(poll, poll),
                        "ranks": ranks.select(rank="poll_rank", teamId="team_id", school="team").to_dicts(),
                    }
                    for (poll,), ranks in rows.group_by("poll", maintain_order=True)
                ],
            }
            for (season, season_type, week), rows in weeks
        ]


def _box_text(sides, separator):
    figures = {"totalYards": "yards", "turnovers": "turnovers", "firstDowns": "first_downs"}
    return sides.select(
        *("season", "game_id", "team_id"),
        **{category: pl.col(column).cast(pl.String) for category, column in figures.items()},
        rushingAttempts=(pl.col("plays") - 30).cast(pl.String),
        completionAttempts=pl.lit(f"18{separator}30"),
    )


def _invalid_parameters(request):
    query = {"year": "", **request.query}
    if request.path == "/games/teams":
        query.setdefault("week", "")
    if request.path != "/games":
        query.pop("classification", None)
    return {
        name: {"message": "invalid or missing", "value": value}
        for name, value in query.items()
        if (name in ("year", "week") and not value.isdigit()) or value not in VALID_VALUES.get(name, {value})
    }


def _selected(frame, query, week_column):
    frame = frame.filter(pl.col("season") == int(query["year"]))
    if query.get("seasonType", "both") != "both":
        frame = frame.filter(pl.col("season_type") == query["seasonType"])
    week = int(query.get("week", 0))
    return frame.filter(pl.col(week_column) == week) if week else frame


def api_rows(games):
    """`RAW_GAMES` as the objects of a `/games` reply, which has no mark for a cancelled game."""
    side_fields = {
        "Id": "team_id",
        "Team": "team",
        "Conference": "conference",
        "Classification": "classification",
        "Points": "points",
        "PregameElo": "pregame_elo",
    }
    return games.select(
        id="game_id",
        season="season",
        week="week",
        seasonType="season_type",
        startDate=pl.col("kickoff").dt.strftime("%Y-%m-%dT%H:%M:%S%.3fZ"),
        startTimeTBD="is_time_tbd",
        completed="completed",
        neutralSite="neutral_site",
        conferenceGame="conference_game",
        attendance=None,
        venue=pl.lit("Town Field"),
        **{f"{side}{key}": f"{side}_{name}" for side in SIDES for key, name in side_fields.items()},
        **{f"{side}LineScores": pl.concat_list(f"{side}_points").list.drop_nulls() for side in SIDES},
        highlights=pl.lit(""),
        notes="notes",
        playoff=pl.when(pl.col("playoff_round").is_not_null()).then(
            pl.struct(round="playoff_round", homeSeed="home_seed", awaySeed="away_seed")
        ),
    ).to_dicts()


def season_frame(games):
    """`RAW_GAMES` with the columns of a sportsdataverse file."""
    home_fbs, away_fbs = (pl.col(f"{side}_classification").eq_missing("fbs") for side in SIDES)
    no_text, no_number = pl.lit(None, pl.String), pl.lit(None, pl.Int64)
    kickoff = pl.col("kickoff").dt
    return games.select(
        pl.col("game_id", "season", "week", "home_points", "away_points").cast(pl.Int64),
        pl.col("season_type", "completed", "neutral_site", "conference_game"),
        pl.col("home_team", "away_team", "home_conference", "away_conference"),
        # Cancelled games come from ESPN, which writes no seconds.
        start_date=pl.when("cancelled")
        .then(kickoff.strftime("%Y-%m-%dT%H:%MZ"))
        .otherwise(kickoff.strftime("%Y-%m-%dT%H:%M:%S%.3fZ")),
        status=pl.when("cancelled")
        .then(pl.lit("STATUS_CANCELED"))
        .when("completed")
        .then(pl.lit("STATUS_FINAL"))
        .otherwise(pl.lit("STATUS_SCHEDULED")),
        **{f"{side}_id": f"{side}_team_id" for side in SIDES},
        **{f"{side}_division": f"{side}_classification" for side in SIDES},
        home_winner=pl.col("home_points") > pl.col("away_points"),
        away_winner=pl.col("home_points") < pl.col("away_points"),
        start_time_tbd="is_time_tbd",
        conference_competition="conference_game",
        fbs_game=home_fbs & away_fbs,
        fbs_participant=home_fbs | away_fbs,
        **dict.fromkeys(["attendance", "venue_id"], no_number),
        **{f"playoff_{side}_seed": f"{side}_seed" for side in SIDES},
        playoff_round="playoff_round",
        **dict.fromkeys(["venue", "home_abbreviation", "away_abbreviation", "highlights"], no_text),
        notes="notes",
        source=no_text,
    )


def with_late_flags(file):
    """`completed` is null throughout 2019, and while a season runs it lags `status` for the latest results."""
    is_final = (pl.col("status") == "STATUS_FINAL") & (pl.col("home_points") + pl.col("away_points") > 0)
    is_latest = (pl.col("start_date") == pl.col("start_date").filter(is_final).max()) & ~pl.col("completed").all()
    flag = pl.col("completed") & ~(is_final & is_latest).fill_null(False)
    return file.with_columns(completed=pl.when(pl.col("season") != 2019).then(flag))


def season_file(games):
    return parquet_bytes(season_frame(games))


def parquet_bytes(frame):
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    return buffer.getvalue()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        loopback, url = self.server.loopback, urlsplit(self.path)
        request = Request(url.path, dict(parse_qsl(url.query)), self.headers["Authorization"])
        loopback.requests.append(request)
        try:
            script = loopback.faults.popleft()
        except IndexError:
            script = loopback.outage or loopback.outages.get(request.path, Reply())
        if loopback.closing.wait(script.delay_seconds) or script.hangs_up:
            return
        reply = script if script.status else loopback.true_reply(request)
        try:
            self.send_response(reply.status)
            for name, value in {**reply.headers, "Content-Length": str(len(reply.body))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.body[: len(reply.body) // 2] if script.is_cut_short else reply.body)
        except ConnectionError:
            pass  # The client gave up waiting.

    def log_message(self, *_):
        pass
