-- Every game of the playoff, with its teams and score as far as they are known. Before selection day, the likeliest field's.
-- Key: season, round_number, slot
CREATE TABLE playoff_bracket (
    season INTEGER,
    week INTEGER, -- The last week whose games are counted; 0 is the preseason.
    round VARCHAR, -- first_round, second_round, quarterfinal, semifinal or championship.
    round_number INTEGER, -- From 1.
    slot INTEGER, -- The game's place in its round, from 1 at the top of the bracket.
    is_projected BOOLEAN, -- Whether the pairing is a forecast: the game is not listed, and the seeds are not known.
    is_hosted BOOLEAN, -- Whether the better seed plays at home.
    game_id BIGINT, -- Null until the source lists the game.
    game_date DATE,
    home_seed INTEGER, -- The better seed; null, with its team, until that is known.
    home_team_id BIGINT, -- That team's id.
    home_team VARCHAR, -- Its name.
    home_points INTEGER, -- Its final score.
    away_seed INTEGER, -- The other seed.
    away_team_id BIGINT, -- That team's id.
    away_team VARCHAR, -- Its name.
    away_points INTEGER, -- Its final score.
    home_win_probability DOUBLE, -- The better seed's chance, for a known pairing that is still to be played.
    winner_id BIGINT, -- The winner's id.
    next_slot INTEGER -- The winner's slot in the next round; null for the final.
);
