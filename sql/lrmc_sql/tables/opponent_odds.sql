-- Each pairing in a title game or a playoff round that 200 simulations or more had, once for each of its teams.
-- Key: season, team_id, round, opponent_id
CREATE TABLE opponent_odds (
    season INTEGER,
    team_id BIGINT,
    round VARCHAR, -- title_game, or a round as in `playoff_bracket`.
    round_number INTEGER, -- 0 for the title game, and from 1 in the playoff.
    opponent_id BIGINT, -- The other side's id.
    opponent VARCHAR, -- The other side's name.
    chance DOUBLE -- The share of simulations in which that happened.
);
