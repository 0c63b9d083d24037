-- Each game with an FBS side twice, once from each side's point of view, with the forecast made before it.
-- Key: game_id, team_id
CREATE VIEW team_games AS SELECT * EXCLUDE (side, has_fbs_side) FROM all_team_games WHERE has_fbs_side;
