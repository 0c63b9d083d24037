-- The source's weeks in which a game has kicked off, with the last such kickoff. Lower divisions have weeks of their own.
SELECT season, season_type, week, max(coalesce(kickoff, $now))
FROM raw_games
WHERE (completed OR kickoff <= $now)
    AND season_type IN ('regular', 'postseason')
    AND week > 0
    AND (home_classification IN ('fbs', 'fcs') OR away_classification IN ('fbs', 'fcs'))
GROUP BY ALL
ORDER BY season, season_type DESC, week;
