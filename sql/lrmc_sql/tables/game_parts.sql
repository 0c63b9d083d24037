-- The points that each input gives a game, beyond its score and the home edge.
CREATE TABLE game_parts (
    season INTEGER,
    game_id BIGINT,
    team_id BIGINT, -- The side that gets the points; for evidence, the home side.
    part VARCHAR, -- The input's name, such as box_scores or rest.
    label VARCHAR, -- What explanations call it.
    kind VARCHAR, -- evidence adds to a played game's credit, and total to its total. A situation adds to the forecast, and is taken from the credit.
    points DOUBLE, -- What it adds.
    weight DOUBLE, -- For a second result, which differs from the game's own by `points`: the games that it weighs as. Otherwise null.
    decay DOUBLE, -- That weight, per week of age.
    why VARCHAR -- The user's reason for an adjustment.
);
