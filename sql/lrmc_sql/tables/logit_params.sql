-- What each season takes from the seasons before it: the logistic fit and the home edge.
-- Key: season
CREATE TABLE logit_params (
    season INTEGER,
    slope DOUBLE, -- The log-odds of being the better team, per point of margin.
    intercept DOUBLE, -- The log-odds that a home team is the better one after a tie.
    home_edge DOUBLE, -- The margin at which the fit calls the teams even: -intercept / slope.
    margin_home_edge DOUBLE, -- The least-squares home edge of the eight seasons before, in points.
    margin_scale DOUBLE, -- The league's margins against college football's; null with no history to tell.
    first_season_fitted INTEGER, -- The first season in the fit.
    last_season_fitted INTEGER, -- The last season in the fit.
    games_fitted INTEGER, -- The number of training games in the fit.
    is_default BOOLEAN, -- Whether the posts' coefficients stand in, for want of earlier games.
    mean_total DOUBLE, -- The season before's mean of both sides' points.
    is_college_football BOOLEAN -- Whether this season or one of the eight before has a team outside the FBS. If not, every team is ranked.
);
