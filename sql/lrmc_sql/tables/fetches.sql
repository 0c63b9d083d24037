-- Each part that the rated seasons need from the source, and what became of it when it was last asked for.
-- Key: table_name, season, season_type, week
CREATE TABLE fetches (
    table_name VARCHAR,
    season INTEGER,
    season_type VARCHAR, -- With week, where the API gives a week at a time; otherwise null.
    week INTEGER, -- The source's week, or null for a whole season.
    source VARCHAR, -- The source that last answered; null if none has.
    answered_at TIMESTAMP, -- When it did, in UTC.
    is_due BOOLEAN, -- Whether the next run must ask again, however long ago the games ended.
    is_confirmed BOOLEAN, -- Whether two replies, a day apart and well after the games ended, agreed.
    problem VARCHAR, -- Why the last reply failed or was broken; null if it was sound.
    is_alarm BOOLEAN -- Whether a problem has outlasted a run, and a rating or stored rows depend on it.
);
