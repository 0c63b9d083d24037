-- The parts that add up to each team's prior.
-- Key: season, team_id, part
CREATE TABLE prior_parts (
    season INTEGER,
    team_id BIGINT,
    part VARCHAR, -- The input's name, such as recruiting or box_scores.
    label VARCHAR, -- What explanations call it.
    points DOUBLE -- What it adds.
);
