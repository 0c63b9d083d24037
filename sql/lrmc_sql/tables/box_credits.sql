-- Each rated game, with its weight and what its box score adds.
-- Key: game_id
CREATE TABLE box_credits (
    season INTEGER,
    game_id BIGINT,
    box_credit DOUBLE, -- The points added to the home side's credit; null without a box score.
    weight DOUBLE -- The game's weight in its own week: 1, or less for a bowl outside the playoff.
);
