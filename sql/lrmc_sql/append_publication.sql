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
    -- A user's model is another model.
    (SELECT concat(model_version, '+' || (SELECT left(md5(model), 8) FROM models WHERE season = ratings.season)) FROM warehouse_info) AS model_version,
    *
FROM ratings
WHERE season IN (FROM changed)
ORDER BY season, rank;
