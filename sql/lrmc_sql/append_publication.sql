-- A user's model is another model.
CREATE TEMP TABLE versions AS
SELECT season, concat(warehouse_info.model_version, '+' || left(md5(models.model), 8)) AS model_version
FROM (SELECT DISTINCT season FROM ratings) LEFT JOIN models USING (season) CROSS JOIN warehouse_info;

-- Copy each season whose ratings differ, beyond rounding error, from its last published copy.
INSERT INTO published_ratings BY NAME
WITH last_copy AS (
    SELECT * EXCLUDE (publication, published_at, model_version) FROM ratings_as_of('infinity')
),
both_copies AS (FROM ratings UNION ALL BY NAME FROM last_copy),
changed AS (
    SELECT season
    FROM both_copies
    GROUP BY season, week, team_id, team, conference, wins, losses, ties
    HAVING count(*) <> 2
        OR max(rating) - min(rating) > 1e-9
        OR max(lrmc_rating) - min(lrmc_rating) > 1e-9
        OR max(sos_remaining) - min(sos_remaining) > 1e-9
        OR count(sos_remaining) = 1
)
SELECT
    (SELECT coalesce(max(publication), 0) + 1 FROM published_ratings) AS publication,
    (SELECT published_at FROM warehouse_info) AS published_at,
    version.model_version,
    ratings.*
FROM ratings
JOIN versions AS version USING (season)
WHERE season IN (FROM changed)
ORDER BY season, rank;

-- The same for the odds, which are counts and so have no rounding error.
INSERT INTO published_odds BY NAME
WITH last_copy AS (
    SELECT * EXCLUDE (publication, published_at, model_version) FROM published_odds
    QUALIFY publication = max(publication) OVER (PARTITION BY season)
)
SELECT
    (SELECT coalesce(max(publication), 0) + 1 FROM published_odds) AS publication,
    (SELECT published_at FROM warehouse_info) AS published_at,
    version.model_version,
    season_odds.*
FROM season_odds
JOIN versions AS version USING (season)
WHERE season IN (SELECT season FROM (FROM season_odds EXCEPT FROM last_copy))
ORDER BY season, playoff DESC, team_id;
