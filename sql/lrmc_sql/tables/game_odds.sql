-- Each coming game up to selection day, with both sides' playoff chances after a win and after a loss.
-- Key: game_id
CREATE TABLE game_odds (
    game_id BIGINT,
    season INTEGER,
    week INTEGER,
    home_team_id BIGINT,
    home_team VARCHAR,
    away_team_id BIGINT,
    away_team VARCHAR,
    neutral_site BOOLEAN,
    home_playoff DOUBLE, -- The home side's playoff chance now.
    home_playoff_if_win DOUBLE, -- The same if it wins; null if it won in under 200 simulations.
    home_playoff_if_loss DOUBLE, -- The same if it loses.
    away_playoff DOUBLE, -- The away side's playoff chance now.
    away_playoff_if_win DOUBLE, -- The same if it wins.
    away_playoff_if_loss DOUBLE, -- The same if it loses.
    stakes DOUBLE, -- How far the result can be expected to move both sides' playoff chances, added together.
    home_conference_title DOUBLE, -- The home side's chance of its conference's title; null for a game outside that race.
    home_conference_title_if_win DOUBLE, -- The same if it wins.
    home_conference_title_if_loss DOUBLE, -- The same if it loses.
    away_conference_title DOUBLE, -- The away side's chance of that title.
    away_conference_title_if_win DOUBLE, -- The same if it wins.
    away_conference_title_if_loss DOUBLE, -- The same if it loses.
    conference_stakes DOUBLE -- As stakes, for those two chances.
);
