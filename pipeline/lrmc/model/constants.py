"""Every constant of the model. Changing one changes its version."""

from dataclasses import dataclass

FIT_WINDOW = 4  # earlier seasons that the logistic regression sees, as in the posts
WINDOW = 8  # earlier seasons that anything sees
RECRUITING_CLASSES = 4
FIRST_PLAYOFF_SEASON = 2024  # of twelve teams
USUAL_CANCELLATIONS = 3  # in one week; more games than this without a result may be a source running late
# The posts' own fit, which stands in where there are too few games for one.
POST_SLOPE, POST_HOME_EDGE = 0.023983237378834784, 3.9782530029249448
FEWEST_GAMES = 20  # for that fit
FEWEST_PLAYS = 20  # fewer is a broken box score
FEWEST_DAYS_OF_REST, MOST_DAYS_OF_REST = 5, 14  # beyond these, a day makes no difference
SHARE_SWEEPS = 3  # toward a past season's shares of the total
TOP_TEAMS = 25  # whose mean is the yardstick of strength of record

# The odds.
BOWL_WINS = 6
FEWEST_MEMBERS = 4  # of a conference whose champion the playoff recognises
RANKING_SD = 3.0  # how far a ranking that breaks a tie strays from the rating, in points
GIBBS_SWEEPS = 8
FEWEST_SIMULATIONS = 200  # that a figure may rest on; it is then good to about 3 points
# The week of a playoff game that is not listed yet.
WEEKS_AFTER_TITLES = {"first_round": 2, "second_round": 3, "quarterfinal": 4, "semifinal": 5, "championship": 6}


@dataclass(frozen=True)
class Constants:
    """Points are college football's; another league multiplies them by its `margin_scale`.

    `benchmarks/tune.py` fits those not marked fixed, on seasons up to 2020.
    """

    # Fixed, not fitted.
    slope: float = 0.01  # log-odds a point; flatter predicts no better, steeper a little worse
    margin_rms: float = 21.5  # root mean square of FBS margins, the yardstick for other leagues
    default_home_edge: float = 2.5  # with no earlier season
    unknown_sd: float = 13.0  # the spread of FBS teams: all that is known with no earlier season
    non_fbs_sd: float = 10.0
    # A league with no classifications may hide divisions that seldom meet, which "all teams are alike"
    # would squeeze together. So with no history, that prior gives way once a team has played this often.
    blank_prior_half_games: float = 6.0
    newcomer: float = -17.0  # an FBS team with no game in the window
    line_sd: float = 15.5  # the error assumed of a betting line, to give it a win probability
    most_box_credit: float = 21.0  # beyond this a box score is more likely wrong than telling
    default_total: float = 54.0  # with no earlier season
    # A bowl outside the playoff is an exhibition. There are too few to fit these on.
    bowl_margin_share: float = 0.83  # of its forecast margin
    bowl_weight: float = 0.25  # against another game's 1

    # What a game says.
    margin_share: float = 0.9134  # a point of margin is credited as this much
    win_bonus: float = 1.676  # points credited for the win itself
    decay: float = 0.9282  # a game's weight, per week of age
    per_week_of_rest: float = 1.049  # more than the opponent has had
    home_edge_inertia: float = 851.3  # games until this season's home edge counts as much as the window's

    # What a box score adds: points for each advantage, less a share of the margin, which already shows most of it.
    per_yard_a_play: float = 2.226
    per_turnover: float = 0.2201  # lost: turnovers are largely luck
    per_first_down: float = 0.2225
    box_margin_share: float = 0.2147

    # With `lines`, a played game has a second result: its line, moved a step toward its credit. So has its total.
    line_games: float = 16.03  # the games that it weighs as
    line_decay: float = 0.5272  # that weight, per week of age
    line_step: float = 0.2774
    total_line_games: float = 23.83
    total_line_decay: float = 0.6532
    total_line_step: float = 0.158

    # The prior's weight.
    prior_games: float = 4.252
    non_fbs_prior_games: float = 3.437
    fcs_prior_games: float = 3.959

    # The prior's value.
    whole_season_prior_games: float = 0.5275  # the prior's weight when a past season is rated as a whole
    carry: float = 0.9782  # the share of the window's weighted mean that carries over
    older_weight: float = 0.1065  # the season before last, against last season's 1
    older_decay: float = 0.7896  # each season before that, against the next
    conference_pull: float = 0.1626
    non_fbs_level: float = -30.04
    non_fbs_carry: float = 0.8805
    fcs_level: float = -37.29  # when the FCS's own games are there
    fcs_carry: float = 0.9538
    lower_level: float = -64.22  # the FCS's opponents from lower divisions

    # What the offseason adds to the prior, and the share of the past seasons' part that it takes away.
    per_recruiting_sd: float = 2.051
    recruiting_past_share: float = 0.1662
    new_coach: float = -3.119
    new_coach_past_share: float = 0.05178

    # Totals.
    share_decay: float = 0.9596
    share_prior_games: float = 9.982
    share_carry: float = 0.6085
    share_older_decay: float = 0.4658
    mean_total_games: float = 47.64  # games until this season's mean counts as much as last season's

    # Uncertainty.
    prior_sd: float = 7.141
    evidence_sd: float = 22.98  # each game adds 1 / evidence_sd² to a rating's precision
    game_sd: float = 13.61  # a margin's spread when both strengths are known
    sharpness: float = 1.081  # a win has the chance Φ(this * margin / its standard deviation)


TUNED = Constants()

# What a model file may set, with the least and the most. The rest describe the league, or the backtest's peers.
_RANGES = {
    (0.001, 0.05): "slope",
    (0, 2): "margin_share carry non_fbs_carry fcs_carry share_carry bowl_margin_share",
    (0.1, 3): "sharpness",
    (0, 100): "most_box_credit line_games total_line_games",
    (0.01, 2): "bowl_weight older_weight",
    (0, 1): "box_margin_share conference_pull recruiting_past_share new_coach_past_share line_step total_line_step",
    (0.05, 1): "line_decay total_line_decay older_decay share_older_decay",
    (0.5, 1): "decay share_decay",
    (0.01, 10_000): "prior_games non_fbs_prior_games fcs_prior_games whole_season_prior_games blank_prior_half_games "
    "home_edge_inertia share_prior_games mean_total_games",
    (-20, 20): "win_bonus per_yard_a_play per_turnover per_first_down per_recruiting_sd new_coach per_week_of_rest",
    (-100, 0): "newcomer non_fbs_level fcs_level lower_level",
    (1, 100): "unknown_sd non_fbs_sd prior_sd evidence_sd game_sd",
}
RANGES = {name: limits for limits, names in _RANGES.items() for name in names.split()}

# The committee's stand-in, which `benchmarks/fit_committee.py` fits to the rankings of 2014-23.
COMMITTEE = {"rating": 0.203, "record": 1.242, "losses": -0.673, "title": 0.885, "lost_title_game": 1.462}
# Once there is a real ranking, a team starts with the score of its place there. These weigh that place again, and
# what the team has done since.
FROM_RANKING = {
    "place": 0.556,
    "rating": 0.195,
    "record": 0.934,
    "games": 0.263,
    "losses": -1.564,
    "title": 0.982,
    "lost_title_game": 0.961,
}
COMMITTEE_VARIANCE = {"games": 0.339, "losses": 0.428}  # what each one since that ranking adds to a score's variance
HEAD_TO_HEAD = 0.942  # a team passes the neighbour that it beat when its score is within this
