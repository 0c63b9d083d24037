-- Each game from each side's point of view, with the forecast made before it.
CREATE VIEW team_games AS
WITH sides AS (
    SELECT *, unnest([1, -1]) AS side
    FROM games
    LEFT JOIN (SELECT game_id, season, home_margin, home_win_probability FROM predictions) USING (season, game_id)
)
SELECT
    season,
    week,
    game_id,
    season_type,
    kickoff,
    completed,
    if(side = 1, home_team_id, away_team_id) AS team_id,
    if(side = 1, home_team, away_team) AS team,
    if(side = 1, away_team_id, home_team_id) AS opponent_id, -- The other side's id.
    if(side = 1, away_team, home_team) AS opponent, -- The other side's name.
    CASE WHEN neutral_site THEN 'neutral' WHEN side = 1 THEN 'home' ELSE 'away' END AS site, -- home, away or neutral.
    if(side = 1, home_points, away_points) AS points, -- The team's final score.
    if(side = 1, away_points, home_points) AS opponent_points, -- The other side's final score.
    side * (home_points - away_points) AS margin, -- The team's points minus the other side's.
    side * home_margin AS expected_margin, -- The margin forecast before the game.
    if(side = 1, home_win_probability, 1 - home_win_probability) AS win_probability -- The chance of a win, as forecast before the game.
FROM sides;
