-- Each season asked of a source, and where it stands.
-- Key: season
CREATE TABLE seasons (
    season INTEGER, -- The year in which the season starts.
    source VARCHAR, -- Where the games came from: cfbd, sportsdataverse, simulated or a path.
    loaded_at TIMESTAMP, -- When the stored games were fetched, in UTC.
    is_absent BOOLEAN, -- Whether the season is needed, and the source has not given it.
    is_finished BOOLEAN, -- Whether the season was over when its games were fetched, after the following January.
    is_rated BOOLEAN, -- False for a season that only serves as history for later ones.
    model_version VARCHAR -- The version of the model that rated the season.
);
