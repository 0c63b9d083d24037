-- Each game as the source gave it: typed, otherwise untouched.
CREATE TABLE raw_games (
    game_id BIGINT,
    season INTEGER,
    week INTEGER, -- The source's week, which starts again at 1 for the postseason.
    season_type VARCHAR, -- The source's kind of game: regular, postseason, allstar and so on.
    kickoff TIMESTAMP,
    completed BOOLEAN,
    cancelled BOOLEAN, -- Whether the source marks the game as cancelled or postponed.
    neutral_site BOOLEAN,
    conference_game BOOLEAN,
    home_team_id BIGINT,
    home_team VARCHAR,
    home_conference VARCHAR,
    home_classification VARCHAR, -- The home side's division, such as fbs or fcs.
    home_points INTEGER, -- The home side's score, final or not.
    home_pregame_elo INTEGER, -- CollegeFootballData's Elo for the home side; for comparison only.
    away_team_id BIGINT,
    away_team VARCHAR,
    away_conference VARCHAR,
    away_classification VARCHAR, -- The away side's division, such as fbs or fcs.
    away_points INTEGER, -- The away side's score, final or not.
    away_pregame_elo INTEGER, -- CollegeFootballData's Elo for the away side; for comparison only.
    source VARCHAR
);
