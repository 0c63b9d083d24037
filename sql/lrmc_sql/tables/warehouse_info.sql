-- The one row that describes this file.
CREATE TABLE warehouse_info (
    format_version INTEGER, -- The version of the file's layout.
    is_simulated BOOLEAN, -- Whether the games are the demo's invented ones.
    publish_id VARCHAR, -- A random id, new with each publish.
    published_at TIMESTAMP -- When the publish took place, in UTC.
);
