-- Each FBS team's odds as of the latest week, from 20,000 simulations of the rest of the season. From 2024 on.
-- Key: season, team_id
CREATE TABLE season_odds (
    season INTEGER,
    week INTEGER,
    team_id BIGINT,
    team VARCHAR,
    conference VARCHAR,
    expected_wins DOUBLE, -- Mean regular-season wins, without the conference title game.
    wins_low INTEGER, -- The low end of the 80% interval of those wins.
    wins_high INTEGER, -- The high end of that interval.
    bowl_eligible DOUBLE, -- The chance of six or more of those wins.
    conference_title DOUBLE, -- The chance of winning the conference.
    playoff DOUBLE, -- The chance of a place in the playoff.
    bye DOUBLE, -- The chance of a first-round bye.
    national_title DOUBLE, -- The chance of winning the playoff.
    playoff_format INTEGER -- The season whose playoff rules were used.
);
