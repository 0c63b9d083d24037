-- Each FBS team's ratings and résumé through the latest week of each season.
-- Key: season, team_id
CREATE TABLE ratings AS FROM weekly_ratings LIMIT 0;
