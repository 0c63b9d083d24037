-- Each finished game between two FBS teams.
-- Key: game_id
CREATE TABLE fbs_games AS FROM games LIMIT 0;
