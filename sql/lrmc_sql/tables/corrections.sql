-- The last corrections file given to a run. Every run applies it to `games`.
-- Key: game_id
CREATE TABLE corrections (
    game_id BIGINT,
    home_points INTEGER, -- The home side's right score, if the source's is wrong.
    away_points INTEGER, -- The away side's right score, if the source's is wrong.
    neutral_site BOOLEAN, -- Whether the site was really neutral, if the source is wrong.
    season INTEGER, -- The game's season; null if no stored game has this id and these teams.
    home_team VARCHAR, -- The team that the file gives as home, if it names one.
    home_team_id BIGINT, -- The team that home_points belongs to, even if the source later swaps the sides.
    away_team_id BIGINT, -- The team that away_points belongs to.
    conference_game BOOLEAN -- Whether the game really counts toward conference standings.
);
