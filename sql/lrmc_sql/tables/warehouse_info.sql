-- The one row that describes this file.
CREATE TABLE warehouse_info (
    format_version INTEGER, -- The version of the file's layout.
    is_simulated BOOLEAN, -- Whether the games are the demo's invented ones.
    publish_id VARCHAR, -- A random id, new with each publish.
    published_at TIMESTAMP, -- When the publish took place, in UTC.
    model_version VARCHAR, -- The version of the model behind the numbers.
    schema_version VARCHAR, -- Changes with any table, view or macro that lrmc declares.
    objects VARCHAR[], -- The tables, views and macros that are lrmc's. Any others are left alone.
    source VARCHAR, -- The source that a run uses unless it is given another.
    source_columns VARCHAR, -- The headers that were named for that source's fields, as JSON.
    model VARCHAR -- The last model file given to a run, as JSON; null for the default model.
);
