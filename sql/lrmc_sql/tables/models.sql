-- The user's model file, as far as it bears on each rated season. A season of the default model has no row.
-- Key: season
CREATE TABLE models (
    season INTEGER,
    model VARCHAR -- The settings that differ from the default's, as JSON.
);
