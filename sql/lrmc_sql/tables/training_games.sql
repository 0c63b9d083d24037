-- Each FBS game with a home team and two or more common opponents: what the logistic regression learns from.
-- Key: game_id
CREATE TABLE training_games (
    season INTEGER,
    game_id BIGINT,
    neutral_site BOOLEAN, -- True only in a league that has no home teams.
    margin INTEGER, -- Home points minus away points.
    common_opponents INTEGER, -- The number of FBS teams that both sides met that season.
    home_win_share DOUBLE, -- The home side's share of wins against them; a tie is half a win.
    away_win_share DOUBLE, -- The away side's share of wins against them.
    r DOUBLE, -- The chance that the home side is the better team, by those shares.
    weight INTEGER -- Both sides' games against the common opponents.
);
