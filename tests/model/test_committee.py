from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from lrmc.api.odds import simulation_of
from lrmc.model.constants import HEAD_TO_HEAD
from lrmc.model.games.league import Window
from lrmc.model.odds import committee
from lrmc.model.odds.conferences import Titles
from lrmc.model.odds.simulation import Simulation
from lrmc.model.odds.table import count_odds
from lrmc.model.odds.world import Supposition
from lrmc.model.rating.in_season import InSeason
from support import NO_POLLS, game, league, raw, seasons_of

COUNT = 1000


@pytest.fixture(scope="module")
def model():
    return InSeason.of(Window(seasons_of(league(2022, 2024)), 2024))


def simulated(model, week, ranked_in=None):
    """A batch, and the top 25 of a ranking that is in our own order."""
    weekly = [model.strengths(each, with_totals=False) for each in range(week + 1)]
    polls, top = NO_POLLS, None
    if ranked_in:
        features = committee.real_features(model.season, ranked_in, weekly[ranked_in])
        top = np.argsort(-committee.weighted(features, committee.COMMITTEE)[:, 0])[:25]
        ids = model.season.team_ids[top]
        polls = pl.DataFrame({"week": ranked_in, "poll": "CFP", "poll_rank": range(1, 26), "team_id": ids})
    simulation = Simulation(model.season, model.situations, week, weekly, polls, pl.DataFrame())
    return next(simulation.batches(COUNT, 0, Supposition())), top


@pytest.mark.parametrize("week", [13, 14])
def test_idle_teams_keep_their_order_while_those_that_play_move(model, week):
    batch, top = simulated(model, week, ranked_in=13)
    plays = (batch.titles.opponent[top] >= 0).any(axis=1)
    idle = top[~plays]
    assert len(idle) > 8
    assert all((batch.score[higher] > batch.score[lower]).all() for higher, lower in pairwise(idle))
    idle_teams_ahead = (batch.score[idle, None] > batch.score[top[plays]]).sum(axis=0)
    assert np.mean(idle_teams_ahead.std(axis=1) > 0) > 0.5
    assert np.isfinite(batch.score).all()


def test_doubt_grows_with_games_and_more_with_losses():
    idle, won, won_twice, split = committee.variance(
        {"games": np.array([0, 1, 2, 2]), "losses": np.array([0, 0, 0, 1])}
    )
    assert 0 == idle < won < won_twice < split


@pytest.mark.parametrize("ranked_in", [None, 9], ids=["no polls", "from a ranking"])
@pytest.mark.parametrize("kind", ["real", "simulated", "title"])
def test_the_winner_is_more_often_the_higher_of_two_neighbours(model, monkeypatch, ranked_in, kind):
    def share():
        batch, _ = simulated(model, 9, ranked_in)
        world, titles, schedule = batch.world, batch.titles, batch.world.season.schedule
        place = np.argsort(np.argsort(-batch.score, axis=0), axis=0)
        if kind == "title":
            loser, simulation = np.nonzero(titles.lost_title_game)
            won, lost = place[titles.opponent[loser, simulation], simulation], place[loser, simulation]
        else:
            rows = world.moment.is_scheduled & (world.moment.is_known == (kind == "real"))
            sides, home_won = (place[schedule.home[rows]], place[schedule.away[rows]]), world.home_wins[rows] == 1
            won, lost = np.where(home_won, *sides), np.where(home_won, *sides[::-1])
        return np.mean((won < lost)[(np.abs(won - lost) == 1) & (won < 25)])

    counted = share()
    monkeypatch.setattr(committee, "with_head_to_head", lambda season, score, *_: score)
    assert counted > max(share() + 0.15, 0.7)


def order_of_three(games, lead=HEAD_TO_HEAD / 2, idle=(), title_game=None):
    """Teams 1, 2 and 3 start in that order, `lead` apart. Each game is a winner and a loser, a week after the last."""
    listed = [game(week, *sides, 7, 3, week=week) for week, sides in enumerate([(1, 3), (2, 3), *games], 1)]
    season = seasons_of(raw(*listed))[2019]
    lost, opponent = np.zeros((3, 1), dtype=bool), np.full((3, 1), -1)
    if title_game:
        winner, loser = (team - 1 for team in title_game)
        lost[loser], opponent[winner], opponent[loser] = True, loser, winner
    counted = season.schedule.week > 2
    meetings = committee.Meetings(season, counted, np.ones((len(listed), 1)), Titles(lost, lost, lost, opponent))
    score = -lead * np.arange(3.0)[:, None]
    score = committee.with_head_to_head(season, score, meetings, np.isin(season.team_ids, idle)[:, None])
    return season.team_ids[np.argsort(-score[:, 0])].tolist()


@pytest.mark.parametrize(
    ("games", "options", "order"),
    [
        pytest.param([(2, 1)], {}, [2, 1, 3], id="first and second"),
        pytest.param([(3, 2)], {}, [1, 3, 2], id="second and third"),
        pytest.param([(3, 1)], {}, [1, 2, 3], id="not neighbours"),
        pytest.param([(2, 1)], {"lead": 2 * HEAD_TO_HEAD}, [1, 2, 3], id="too far behind"),
        pytest.param([(2, 1)], {"idle": [1, 2]}, [1, 2, 3], id="both idle"),
        pytest.param([(2, 1)], {"idle": [2]}, [2, 1, 3], id="one idle"),
        pytest.param([(2, 1), (1, 2)], {}, [1, 2, 3], id="avenged"),
        pytest.param([(2, 1)], {"title_game": (1, 2)}, [1, 2, 3], id="avenged for the title"),
        pytest.param([(1, 2)], {"title_game": (2, 1)}, [2, 1, 3], id="title game"),
    ],
)
def test_head_to_head(games, options, order):
    assert order_of_three(games, **options) == order


@pytest.mark.parametrize("spread", [0, 10], ids=["any team may lead", "few may"])
def test_head_to_head_reaches_past_a_field_of_24(model, spread):
    season, random = model.season, np.random.default_rng(0)
    score = spread * random.normal(size=(season.size, 1)) + random.normal(size=(season.size, 200))
    order = np.argsort(np.where(season.is_ranked, -score.T, np.inf))  # the committee ranks only FBS teams
    assert np.array_equal(committee._leaders(season, score)[:, :26], order[:, :26])


@pytest.mark.xdist_group("real")
def test_the_idle_teams_behind_alabama_in_2024_have_little_chance(real):
    teams = count_odds(simulation_of(real, 2024, 14), count=4000).season_odds
    behind = teams.filter(pl.col("team").is_in(["Miami", "Ole Miss", "South Carolina"]))
    assert behind.height == 3
    assert behind["playoff"].sum() < 0.1
