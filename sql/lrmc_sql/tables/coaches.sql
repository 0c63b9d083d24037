-- Each team's head coaches in a season, interim ones included. An optional input.
-- Key: season, team_id, coach
CREATE TABLE coaches (
    season INTEGER,
    team_id BIGINT,
    coach VARCHAR, -- The coach's name.
    games INTEGER -- The games coached; 0 before the season, and from the keyless files.
);
