-- Each input beyond the scores, with the seasons whose ratings have it.
SELECT replace(part, '_', ' ') AS input, list(DISTINCT season ORDER BY season) AS seasons
FROM (
    SELECT 'FCS games' AS part, season FROM season_inputs WHERE fcs_games > 0
    UNION ALL SELECT part, season FROM prior_parts WHERE part <> 'past_seasons'
    UNION ALL SELECT part, season FROM game_parts
)
GROUP BY part
ORDER BY part;
