-- Each conference's strength through each week. The independents are not a conference.
CREATE VIEW conference_ratings AS
SELECT
    season,
    week,
    rank() OVER (PARTITION BY season, week ORDER BY round(avg(rating), 9) DESC) AS conference_rank, -- The place by mean rating.
    conference,
    count(*) AS teams, -- The number of members.
    avg(rating) AS mean_rating, -- The members' mean rating.
    median(rating) AS median_rating, -- The members' median rating.
    count(*) FILTER (rank <= 25) AS top_25_teams, -- The members ranked in the top 25.
    first(team ORDER BY rank, team) AS best_team -- The highest-rated member.
FROM weekly_ratings
SEMI JOIN conference_standings USING (season, team_id)
GROUP BY season, week, conference;
