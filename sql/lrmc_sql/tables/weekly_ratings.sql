-- Each FBS team's ratings and résumé through each week's games, from week 0, the preseason.
-- Key: season, week, team_id
CREATE TABLE weekly_ratings (
    season INTEGER,
    week INTEGER, -- The last week whose games are counted; 0 is the preseason.
    team_id BIGINT, -- The team's id, the same in every season; negative when the source has none.
    team VARCHAR, -- The team's name.
    conference VARCHAR, -- The team's conference that season.
    wins INTEGER, -- Games won, against any opponent. The latest week also counts results of later weeks that are already in.
    losses INTEGER, -- Games lost, against any opponent.
    ties INTEGER, -- Games tied.
    rank INTEGER, -- The place by rating, from 1. Equal ratings share a place.
    rating DOUBLE, -- Points better than an average FBS team at a neutral site.
    rating_sd DOUBLE, -- The rating's standard deviation; 1.645 of them each way is a 90% interval.
    rank_change INTEGER, -- Places gained since the week before.
    lrmc_rank INTEGER, -- The place by lrmc_rating.
    lrmc_rating DOUBLE, -- LRMC as CollegeFootballData's posts publish it: the chain's steady state, from this season's FBS scores alone. Higher is better, and it is not in points. Null before the first FBS game.
    schedule_group INTEGER, -- Teams linked by FBS games share a group, 1 the largest; lrmc_rating compares only within one.
    sos_played DOUBLE, -- Strength of schedule: the mean rating of the opponents played.
    sos_played_rank INTEGER, -- The place by sos_played; 1 has played the hardest schedule.
    sos_remaining DOUBLE, -- The mean rating of the regular-season opponents still to play.
    sos_remaining_rank INTEGER, -- The place by sos_remaining; 1 has the hardest schedule left.
    strength_of_record DOUBLE, -- The chance, from 0 to 1, that a typical top-25 team would match this record against this schedule. Lower is better.
    strength_of_record_rank INTEGER, -- The place by strength_of_record; 1 has the record that is hardest to match.
    offense DOUBLE, -- Points a game scored beyond what an average FBS offense would. With defense, it adds up to rating.
    offense_rank INTEGER, -- The place by offense.
    defense DOUBLE, -- Points a game allowed short of what an average FBS defense would; higher is better.
    defense_rank INTEGER -- The place by defense.
);
