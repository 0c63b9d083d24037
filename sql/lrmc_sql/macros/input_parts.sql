-- What each input adds to a team's `rating_parts` in one week: to the level of a game, or with no game to its prior's.
-- `points` is the change in that level, and `weight` is what a second result adds to the game's weight.
CREATE MACRO input_parts(of_season, of_week) AS TABLE
SELECT team_id, game_id, part, label, why, weight,
    points * CASE WHEN weight IS NULL THEN 1 ELSE weight / (own_weight + sum(weight) OVER (PARTITION BY team_id, game_id)) END AS points
FROM (
    SELECT
        played.team_id, game_id, part, why,
        CASE WHEN kind = 'situation' AND given.team_id <> played.team_id THEN label || ' for ' || opponent ELSE label END AS label,
        given.points * CASE WHEN (given.team_id = played.team_id) = (kind = 'evidence') THEN 1 ELSE -1 END AS points,
        given.weight * pow(given.decay, of_week - played.week) AS weight,
        own_weight * pow(now.decay, of_week - played.week) AS own_weight
    FROM all_team_games AS played
    JOIN game_parts AS given USING (season, game_id)
    JOIN (SELECT game_id, weight AS own_weight FROM box_credits WHERE season = of_season) AS rated USING (game_id)
    CROSS JOIN (FROM rated_weeks WHERE season = of_season AND week = of_week) AS now
    WHERE played.season = of_season AND played.week <= of_week AND kind <> 'total'
)
UNION ALL BY NAME
SELECT team_id, part, label, points FROM prior_parts WHERE season = of_season;
