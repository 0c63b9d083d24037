-- Each poll beside our ranks of the same week, for teams in either top 25.
CREATE VIEW poll_differences AS
SELECT
    season, week, poll, team_id, weekly_ratings.team, wins, losses, poll_rank, rank, strength_of_record_rank,
    CASE
        WHEN poll_rank IS NOT NULL THEN poll_rank - rank
        ELSE last_poll_rank + 1 - rank
    END AS difference -- Places by which we rank the team higher; a team outside the poll counts as just outside.
FROM (SELECT season, week, poll, max(poll_rank) AS last_poll_rank FROM polls GROUP BY ALL)
JOIN weekly_ratings USING (season, week)
LEFT JOIN polls USING (season, week, poll, team_id)
WHERE poll_rank IS NOT NULL OR rank <= last_poll_rank;
