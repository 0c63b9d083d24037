-- Each conference's standings as of the latest results, with the FCS's where its teams are rated. Independents have no row.
-- Key: season, team_id
CREATE TABLE conference_standings (
    season INTEGER,
    team_id BIGINT,
    team VARCHAR,
    conference VARCHAR,
    division VARCHAR, -- The team's division of its conference, such as East. Null where the conference is one table, or the sources do not reliably say.
    place INTEGER, -- From 1 in the division or conference, by winning percentage. Level teams share it, unless a tie-break has parted them: from 2024, in the FBS, once the conference's games are played.
    conference_wins INTEGER, -- Wins that count in the standings, so not a title game. Null, with the place, in an FCS conference whose members the source does not all name.
    conference_losses INTEGER, -- Losses that count in the standings.
    conference_ties INTEGER, -- Ties that count in the standings, each as half a win.
    is_champion BOOLEAN -- Whether it won the title game, or without one had or shared the best record; bans are not known. Null while that is open, or where the sources cannot say.
);
