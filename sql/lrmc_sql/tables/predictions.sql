-- Each game with an FBS side in a rated season, played or still to come, as forecast from the latest earlier week.
-- Key: game_id
CREATE TABLE predictions (
    game_id BIGINT,
    season INTEGER,
    week INTEGER,
    home_team_id BIGINT,
    home_team VARCHAR,
    away_team_id BIGINT,
    away_team VARCHAR,
    neutral_site BOOLEAN,
    home_margin DOUBLE, -- The expected home points minus away points.
    home_win_probability DOUBLE, -- The chance that the home side wins.
    rating_week INTEGER, -- The week whose ratings made the forecast.
    total_points DOUBLE, -- The expected points of both sides together.
    home_score DOUBLE, -- The home side's expected points.
    away_score DOUBLE -- The away side's expected points.
);
