-- Each non-FBS opponent's rating through each week. These rest on few games, and serve only to judge FBS teams.
-- Key: season, week, team_id
CREATE TABLE non_fbs_ratings AS SELECT season, week, team_id, team, rating, rating_sd FROM weekly_ratings LIMIT 0;
