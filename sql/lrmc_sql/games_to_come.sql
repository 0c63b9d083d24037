-- Each team's games still to be played in $season, with the opponent's latest rating.
SELECT team_games.* REPLACE (other.rating AS opponent_rating), other.rank AS opponent_rank
FROM all_team_games AS team_games
JOIN all_ratings AS other ON other.season = $season AND other.team_id = opponent_id
WHERE team_games.season = $season
    AND other.week = (SELECT max(week) FROM rated_weeks WHERE season = $season)
    AND state = 'to_come'
ORDER BY team_games.week, kickoff;
