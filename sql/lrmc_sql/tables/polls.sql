-- Each team's place in the AP, Coaches and playoff committee polls. No rating uses them.
-- Key: season, week, poll, team_id
CREATE TABLE polls (
    season INTEGER,
    week INTEGER, -- The week whose games the poll follows; 0 is the preseason poll.
    poll VARCHAR, -- AP, Coaches or CFP.
    poll_rank INTEGER, -- The team's place in the poll.
    team_id BIGINT,
    team VARCHAR
);
