-- `scorecard`, and also the games that have no FBS side.
CREATE VIEW all_scorecard AS
SELECT
    forecast.* EXCLUDE (total_points, home_score, away_score),
    kickoff,
    home_points,
    away_points,
    market_home_margin,
    home_points - away_points - home_margin AS error, -- The actual home margin minus the forecast; null before the result.
    CASE
        WHEN home_points <> away_points THEN (home_points > away_points) = (home_margin >= 0)
    END AS is_right, -- Whether the favourite won; null for a tie or a game still to come.
    state,
    is_next,
    game_date,
    game_time,
    total_points,
    home_score,
    away_score,
    market_total,
    home_is_fbs OR away_is_fbs AS has_fbs_side,
    coalesce(home_division = 'fcs' OR away_division = 'fcs', false) AS has_fcs_side -- Whether either side is FCS.
FROM all_predictions AS forecast
JOIN all_games USING (season, game_id)
LEFT JOIN lines USING (season, game_id);
