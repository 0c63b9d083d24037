-- A dated copy of a season's `season_odds` from each publish that changed them. Never rewritten.
-- Key: publication, season, team_id
CREATE TABLE published_odds AS
SELECT
    0 AS publication, -- Counts the publishes that changed any odds, from 1.
    warehouse_info.published_at,
    season_odds.*,
    warehouse_info.model_version
FROM season_odds
CROSS JOIN warehouse_info
LIMIT 0;
