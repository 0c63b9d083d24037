-- Each FBS team's odds as of the latest week, from 20,000 simulations of the rest of the season. From 2024 on. Chances run from 0 to 1; until one is settled, 0 or 1 only means that every simulation agreed.
-- Key: season, team_id
CREATE TABLE season_odds (
    season INTEGER,
    week INTEGER, -- The last week whose games are counted; 0 is the preseason.
    team_id BIGINT,
    team VARCHAR,
    conference VARCHAR,
    expected_wins DOUBLE, -- Mean regular-season wins, without the conference title game.
    wins_low INTEGER, -- The low end of the 80% interval of regular-season wins.
    wins_high INTEGER, -- The high end of the 80% interval of regular-season wins.
    bowl_eligible DOUBLE, -- The chance of six regular-season wins, with at most one over the FCS, and no losing record.
    conference_title DOUBLE, -- The chance of winning the conference.
    playoff DOUBLE, -- The chance of a place in the playoff.
    bye DOUBLE, -- The chance of a first-round bye.
    national_title DOUBLE, -- The chance of winning the playoff.
    playoff_format INTEGER, -- The season whose playoff rules were used.
    expected_losses DOUBLE, -- Mean regular-season losses, over the games that are listed.
    conference_wins INTEGER, -- Wins so far that count in the standings.
    conference_losses INTEGER, -- Losses so far that count in the standings.
    expected_conference_wins DOUBLE, -- Mean final conference wins.
    expected_conference_losses DOUBLE, -- Mean final conference losses.
    title_game DOUBLE, -- The chance of reaching the conference title game.
    win_out DOUBLE, -- The chance of winning every regular-season game left, and the conference title game if it gets there; null with none left.
    playoff_change DOUBLE, -- The playoff chance less that of the week before.
    likely_seed INTEGER, -- The seed in the most likely field; null outside it.
    is_bowl_settled BOOLEAN, -- Whether bowl_eligible can no longer change.
    is_title_game_settled BOOLEAN, -- Whether title_game can no longer change.
    is_conference_settled BOOLEAN, -- Whether conference_title can no longer change.
    is_playoff_settled BOOLEAN, -- Whether playoff can no longer change.
    is_bye_settled BOOLEAN, -- Whether bye can no longer change.
    is_national_title_settled BOOLEAN, -- Whether national_title can no longer change.
    has_title_race BOOLEAN, -- Whether the team's conference has a title to win: false for an independent, and in a conference of under four members.
    quarterfinal DOUBLE, -- The chance of reaching the playoff's last eight.
    semifinal DOUBLE, -- The chance of reaching the playoff's last four.
    final DOUBLE, -- The chance of reaching the playoff's final.
    projected_wins DOUBLE, -- expected_wins, and any title game or postseason game already won.
    projected_losses DOUBLE, -- expected_losses, and any title game or postseason game already lost.
    simulations INTEGER -- The simulated seasons that these figures rest on.
);
