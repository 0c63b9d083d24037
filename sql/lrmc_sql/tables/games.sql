-- Each game with an FBS side, played or not, corrected and without duplicates. It also has the earlier seasons that are loaded but not rated.
-- Key: game_id
CREATE TABLE games (
    game_id BIGINT, -- The source's id for the game; negative when the source has none.
    season INTEGER,
    week INTEGER, -- The week in which the game is played or now scheduled; the postseason continues the count. 0 is the preseason.
    season_type VARCHAR, -- regular or postseason.
    kickoff TIMESTAMP, -- The start, in UTC. Before 2001, the date at midnight.
    completed BOOLEAN, -- Whether the game has a result, on the field or by forfeit.
    neutral_site BOOLEAN, -- Whether neither side was at home.
    conference_game BOOLEAN, -- Whether the source, or a correction, marks the game as conference play.
    home_team_id BIGINT, -- The home side's id; negative when the source has none.
    home_team VARCHAR, -- The home side's name.
    home_conference VARCHAR, -- The home side's conference that season.
    home_points INTEGER, -- The home side's final score.
    home_is_fbs BOOLEAN, -- Whether the home side was FBS that season; true for all in a league without divisions.
    away_team_id BIGINT, -- The away side's id; negative when the source has none.
    away_team VARCHAR, -- The away side's name.
    away_conference VARCHAR, -- The away side's conference that season.
    away_points INTEGER, -- The away side's final score.
    away_is_fbs BOOLEAN, -- Whether the away side was FBS that season; true for all in a league without divisions.
    home_division VARCHAR, -- The home side's classification that season, such as fbs or fcs.
    away_division VARCHAR, -- The away side's classification that season, such as fbs or fcs.
    state VARCHAR, -- final, forfeit, to_come (which includes in progress) or not_played.
    game_date DATE, -- The day of the game, in US Eastern time.
    game_time TIME, -- The kickoff in US Eastern time; null when it is not set.
    is_title_game BOOLEAN, -- Whether it is a conference title game.
    is_next BOOLEAN, -- Whether it is in the coming slate. From selection day, every game to come is.
    known_week INTEGER, -- The week after which the pairing was known; 0 for the regular schedule.
    season_week INTEGER, -- The week that the season has reached: the last with most of its results in.
    title_week INTEGER, -- The season's week of conference title games, which selection day follows.
    season_stage VARCHAR, -- Where the season stands: preseason, regular, postseason (from selection day) or over.
    notes VARCHAR, -- The source's note, such as a bowl's name.
    playoff_round VARCHAR, -- first_round, quarterfinal, semifinal or championship, where the source says so.
    home_seed INTEGER, -- The home side's playoff seed, if the source states it.
    away_seed INTEGER, -- The away side's playoff seed, if the source states it.
    is_conference_game_corrected BOOLEAN -- Whether conference_game comes from a correction.
);
