-- Each FBS team's odds after either result of its games to come, and of up to six others that move them beyond doubt.
-- Key: season, team_id, game_id
CREATE TABLE team_game_odds (
    season INTEGER,
    team_id BIGINT,
    is_own BOOLEAN, -- Whether the team plays in the game.
    game_id BIGINT,
    week INTEGER,
    home_team_id BIGINT,
    home_team VARCHAR,
    away_team_id BIGINT,
    away_team VARCHAR,
    neutral_site BOOLEAN,
    home_win_probability DOUBLE, -- The share of simulations that the home side won.
    conference_title_if_home_wins DOUBLE, -- The team's chance of its conference then; null if that was in under 200 simulations.
    conference_title_if_away_wins DOUBLE, -- The same after the other result.
    playoff_if_home_wins DOUBLE, -- The team's playoff chance if the home side wins.
    playoff_if_away_wins DOUBLE, -- The same after the other result.
    national_title_if_home_wins DOUBLE, -- The team's chance of winning the playoff if the home side wins.
    national_title_if_away_wins DOUBLE -- The same after the other result.
);
