-- What moves the forecast of each game still to be played in $season, from the side of $team_id, or of every team if that is null.
SELECT
    game.team_id, game_id, part, why,
    if(given.team_id = game.team_id, label, label || ' for ' || opponent) AS label,
    if(given.team_id = game.team_id, given.points, -given.points) AS points
FROM all_team_games AS game
JOIN game_parts AS given USING (season, game_id)
WHERE season = $season AND state = 'to_come' AND kind = 'situation' AND coalesce(game.team_id = $team_id, true)
ORDER BY ALL;
