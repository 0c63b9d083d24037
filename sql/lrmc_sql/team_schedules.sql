-- The games in $season of the team $team_id, or of every team if that is null, with the opponent's rating in $week.
SELECT
    game.team_id, game.week, game_id, kickoff, game_date, game_time, known_week, state, completed, site,
    opponent_id, opponent, points, opponent_points, margin, expected_margin, win_probability,
    other.rating AS opponent_rating
FROM all_team_games AS game
JOIN all_ratings AS other ON other.season = $season AND other.week = $week AND other.team_id = opponent_id
WHERE game.season = $season AND state <> 'not_played' AND coalesce(game.team_id = $team_id, true)
ORDER BY game.week, kickoff, game_id;
