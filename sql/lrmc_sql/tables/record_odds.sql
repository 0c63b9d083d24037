-- Each FBS team's odds by its final regular-season record. One that rests on under 200 simulations is null.
-- Key: season, team_id, wins
CREATE TABLE record_odds (
    season INTEGER,
    team_id BIGINT,
    wins INTEGER, -- In the regular season, without the conference title game.
    losses INTEGER, -- The same for losses.
    chance DOUBLE, -- The share of simulations in which that happened.
    conference_title DOUBLE, -- The chance of winning the conference with that record.
    playoff DOUBLE, -- The chance of a place in the playoff with it.
    national_title DOUBLE -- The chance of winning the playoff with it.
);
