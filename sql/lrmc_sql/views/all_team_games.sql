-- `team_games`, and also the games that have no FBS side.
CREATE VIEW all_team_games AS
/* CASE throughout, because DuckDB 1.1 cannot read a stored if(). */
WITH sides AS (
    SELECT *, unnest([1, -1]) AS side, unnest([away_team_id, home_team_id]) AS other_id
    FROM all_games
    LEFT JOIN (
        SELECT game_id, season, home_margin, home_win_probability, rating_week FROM all_predictions
    ) USING (season, game_id)
)
SELECT
    season,
    week,
    game_id,
    season_type,
    kickoff,
    completed,
    CASE side WHEN 1 THEN home_team_id ELSE away_team_id END AS team_id,
    CASE side WHEN 1 THEN home_team ELSE away_team END AS team,
    other_id AS opponent_id, -- The other side's id.
    CASE side WHEN 1 THEN away_team ELSE home_team END AS opponent, -- The other side's name.
    CASE WHEN neutral_site THEN 'neutral' WHEN side = 1 THEN 'home' ELSE 'away' END AS site, -- home, away or neutral.
    CASE side WHEN 1 THEN home_points ELSE away_points END AS points, -- The team's final score.
    CASE side WHEN 1 THEN away_points ELSE home_points END AS opponent_points, -- The other side's final score.
    side * (home_points - away_points) AS margin, -- The team's points minus the other side's.
    side * home_margin AS expected_margin, -- The margin forecast before the game.
    CASE side WHEN 1 THEN home_win_probability ELSE 1 - home_win_probability END AS win_probability, -- The chance of a win, as forecast before the game.
    state,
    game_date,
    game_time,
    known_week,
    CASE side WHEN 1 THEN away_conference ELSE home_conference END AS opponent_conference, -- The other side's conference that season.
    other_rating AS opponent_rating, -- The other side's rating going into the game, as the forecast used it; null for a forfeit or a game not played. `ratings` has its latest.
    sides.side AS side, -- 1 for the side listed as home, and -1 for the other.
    home_is_fbs OR away_is_fbs AS has_fbs_side -- Whether either side is FBS.
FROM sides
LEFT JOIN (
    SELECT season, week AS rating_week, team_id AS other_id, rating AS other_rating FROM all_ratings
) USING (season, rating_week, other_id);
