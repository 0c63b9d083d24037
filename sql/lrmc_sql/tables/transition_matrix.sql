-- Each non-zero entry of both Markov chains, for every week.
-- Key: season, week, chain, from_team_id, to_team_id
CREATE TABLE transition_matrix (
    season INTEGER,
    week INTEGER, -- The last week whose games are counted; 0 is the preseason.
    chain VARCHAR, -- published, behind lrmc_rating, or in_season, behind rating.
    from_team_id BIGINT, -- The team that a voter backs now; 0 is the average team.
    to_team_id BIGINT, -- The team that the voter backs next; 0 is the average team.
    probability DOUBLE, -- The chance of that step.
    row_weight DOUBLE -- The weight of all games of from_team_id: what its row was divided by.
);
