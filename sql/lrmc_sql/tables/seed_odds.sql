-- Each team's chance of each playoff seed that it had in any simulation.
-- Key: season, team_id, seed
CREATE TABLE seed_odds (
    season INTEGER,
    team_id BIGINT,
    seed INTEGER, -- From 1.
    chance DOUBLE -- The share of simulations in which that happened.
);
