-- Each week of $season that has games, named as fans name it. They know the postseason by its dates.
SELECT
    week,
    bool_or(season_type = 'postseason') AND count(game_date) > 0 AS is_postseason,
    CASE
        WHEN is_postseason AND min(game_date) = max(game_date) THEN strftime(max(game_date), '%-d %b')
        WHEN is_postseason THEN strftime(min(game_date), '%-d %b') || ' to ' || strftime(max(game_date), '%-d %b')
        WHEN count(*) FILTER (is_title_game) > count(*) / 2 THEN 'Championship week'
        ELSE 'Week ' || week
    END AS name
FROM games
WHERE season = $season
GROUP BY week
ORDER BY week;
