-- The forecasts for $week of $season; with no week, for the first that has a game still to play.
FROM scorecard
WHERE season = $season
    AND week = coalesce($week, (SELECT min(week) FROM scorecard WHERE season = $season AND home_points IS NULL))
ORDER BY kickoff, game_id;
