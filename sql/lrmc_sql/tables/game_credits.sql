-- Each game as the in-season chain counts it, for every week from its own.
-- Key: season, week, game_id
CREATE TABLE game_credits (
    season INTEGER,
    week INTEGER, -- The last week whose games are counted.
    game_id BIGINT,
    credit DOUBLE, -- The points by which the chain takes the home side to have won, net of the home edge and every input.
    weight DOUBLE -- The game's weight that week, with any second result.
);
