-- Each game's forecast beside its line, its result and both sides' ranks. It has the FCS's own games too; `has_fbs_side` leaves them out.
-- Key: game_id
CREATE VIEW pick_sheet AS
SELECT
    forecast.*,
    home.rank AS home_rank, -- The home side's rank going into the game, or its latest for a game to come; null outside the FBS.
    away.rank AS away_rank, -- The away side's rank going into the game, or its latest for a game to come; null outside the FBS.
    home_conference,
    away_conference,
    notes,
    home_margin - market_home_margin AS edge, -- home_margin less market_home_margin: the points by which we like the home side more than the line does. Null with no line.
    CASE
        WHEN edge <> 0 AND forecast.home_points - forecast.away_points <> market_home_margin
        THEN (edge > 0) = (forecast.home_points - forecast.away_points > market_home_margin)
    END AS beat_spread -- Whether the side that we liked more than the line did went on to cover; null for a push, with no edge, or before the result.
FROM all_scorecard AS forecast
JOIN (
    /* A game left over from the latest rated week is forecast from the week before, but is picked with the next. */
    SELECT game_id, home_conference, away_conference, notes,
        CASE WHEN state = 'to_come' THEN season_week ELSE least(week - 1, season_week) END AS rank_week
    FROM all_games
) USING (game_id)
LEFT JOIN (SELECT season, week AS rank_week, team_id AS home_team_id, rank FROM weekly_ratings) AS home
    USING (season, rank_week, home_team_id)
LEFT JOIN (SELECT season, week AS rank_week, team_id AS away_team_id, rank FROM weekly_ratings) AS away
    USING (season, rank_week, away_team_id);
