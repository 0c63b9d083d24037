-- Every game of the playoff, with its teams and score as far as they are known. Before selection day, the likeliest field's.
-- Key: season, round_number, slot
CREATE TABLE playoff_bracket (
    season INTEGER,
    week INTEGER, -- The last week whose games are counted; 0 is the preseason.
    round VARCHAR, -- first_round, second_round, quarterfinal, semifinal or championship.
    round_number INTEGER, -- The round's number, from 1 for the first.
    slot INTEGER, -- The game's place in its round, from 1 at the top of the bracket.
    is_projected BOOLEAN, -- Whether the pairing is a forecast: the game is not listed, and the seeds are not known.
    is_hosted BOOLEAN, -- Whether the better seed plays at home.
    game_id BIGINT, -- The source's id for the game; null until it lists the game.
    game_date DATE,
    home_seed INTEGER, -- The better of the two seeds, even at a neutral site; null, with its team, until that is known.
    home_team_id BIGINT, -- The better seed's team id.
    home_team VARCHAR, -- The better seed's name.
    home_points INTEGER, -- The better seed's final score.
    away_seed INTEGER, -- The worse of the two seeds; null, with its team, until that is known.
    away_team_id BIGINT, -- The worse seed's team id.
    away_team VARCHAR, -- The worse seed's name.
    away_points INTEGER, -- The worse seed's final score.
    home_win_probability DOUBLE, -- The chance that the better seed wins, for a known pairing that is still to be played.
    winner_id BIGINT, -- The winner's team id; null until the game is played.
    next_slot INTEGER -- The winner's slot in the next round; null for the final.
);
