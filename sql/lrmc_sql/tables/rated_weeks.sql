-- Each rated week, with the figures that turn its ratings into forecasts and explanations.
-- Key: season, week
CREATE TABLE rated_weeks (
    season INTEGER,
    week INTEGER, -- The last week whose games are counted; 0 is the preseason.
    games_through TIMESTAMP, -- The kickoff of the last game counted, in UTC.
    home_edge DOUBLE, -- The points that playing at home is worth, as known that week.
    game_sd DOUBLE, -- The standard deviation of a margin between teams of known strength.
    average_team_rating DOUBLE, -- The rating of the chain's extra state, against which priors are played.
    slope DOUBLE, -- The in-season chain's log-odds per point.
    margin_share DOUBLE, -- The points credited for each point of margin.
    win_bonus DOUBLE, -- The points credited for winning.
    decay DOUBLE, -- A game's weight, per week of age.
    date_through DATE, -- The day of the last game counted, in US Eastern time.
    season_stage VARCHAR, -- Where the season stood: preseason, regular, postseason (from selection day) or over.
    mean_total DOUBLE, -- The expected total of a game between two average FBS teams.
    sharpness DOUBLE -- A win has the chance Φ(this × margin / its standard deviation).
);
