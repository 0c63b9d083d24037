-- Each game as the source gave it, with what `kept_rows` lists kept from an earlier reply.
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
    source VARCHAR, -- Where the games came from: cfbd, sportsdataverse, simulated or a path.
    is_postponed BOOLEAN, -- Whether the source marks the game as postponed.
    is_forfeit BOOLEAN, -- Whether the source marks the game as forfeited.
    is_time_tbd BOOLEAN, -- Whether the source says that the kickoff is not set.
    notes VARCHAR, -- The source's note, such as a bowl's name.
    playoff_round VARCHAR, -- The source's round of the playoff.
    home_seed INTEGER, -- The home side's playoff seed, if the source states it.
    away_seed INTEGER -- The away side's playoff seed.
);
