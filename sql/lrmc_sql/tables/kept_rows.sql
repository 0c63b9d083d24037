-- What is stored though the source's last reply lacked it. `lrmc status` lists it.
CREATE TABLE kept_rows (
    table_name VARCHAR,
    season INTEGER,
    season_type VARCHAR, -- As in `fetches`.
    week INTEGER, -- As in `fetches`.
    item VARCHAR, -- The game or row, and what the reply lacked of it.
    kept_since TIMESTAMP -- When a reply first lacked it, in UTC.
);
