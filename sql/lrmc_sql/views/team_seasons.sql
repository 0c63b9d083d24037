-- Each team's season in one row, rated FCS teams included. What the sources do not give, or is not yet decided, is null.
-- Key: season, team_id
CREATE VIEW team_seasons AS
WITH stages AS (SELECT DISTINCT season, season_week, title_week, season_stage FROM games),
last_polls AS (
    FROM polls JOIN stages USING (season)
    WHERE CASE poll
        WHEN 'CFP' THEN week >= title_week AND season_stage IN ('postseason', 'over')
        ELSE week >= season_week AND season_stage = 'over'
    END
),
poll_ranks AS (
    SELECT
        season,
        team_id,
        min(poll_rank) FILTER (poll = 'AP') AS ap,
        min(poll_rank) FILTER (poll = 'Coaches') AS coaches_poll,
        min(poll_rank) FILTER (poll = 'CFP') AS committee
    FROM last_polls
    GROUP BY season, team_id
),
sides AS (
    SELECT
        season,
        playoff_round,
        notes,
        unnest([home_team_id, away_team_id]) AS team_id,
        unnest([home_seed, away_seed]) AS seed,
        unnest([home_points > away_points, away_points > home_points]) AS has_won
    FROM games
    WHERE season_type = 'postseason'
),
playoffs AS (
    SELECT
        season,
        team_id,
        min(seed) AS stated_seed,
        min(CASE
            WHEN playoff_round = 'championship' AND has_won THEN 'champion'
            WHEN playoff_round = 'championship' AND NOT has_won THEN 'runner_up'
            WHEN NOT has_won THEN playoff_round
        END) AS finish
    FROM sides
    WHERE playoff_round IS NOT NULL
    GROUP BY season, team_id
),
claims AS (
    SELECT season, team_id FROM playoffs WHERE finish = 'champion'
    UNION SELECT season, team_id FROM sides WHERE has_won AND notes ILIKE '%BCS%Championship%'
    UNION SELECT season, team_id FROM last_polls
    WHERE poll <> 'CFP' AND poll_rank = 1 AND season NOT IN (SELECT season FROM playoffs WHERE finish = 'champion')
),
champions AS (SELECT season, list(team_id) AS champion_ids FROM claims GROUP BY season),
/* Once the committee has had its last word, the likeliest field is the field. Before there were odds, it was the top four. */
seeds AS (
    SELECT season, team_id, likely_seed AS seed, false AS is_of_four
    FROM season_odds
    WHERE season IN (SELECT season FROM last_polls WHERE poll = 'CFP')
    UNION ALL
    SELECT season, team_id, committee, true FROM poll_ranks WHERE committee <= 4 AND season < 2024
),
main_coaches AS (
    SELECT season, team_id, string_agg(coach, ' / ' ORDER BY coach) AS coach
    FROM (FROM coaches QUALIFY rank() OVER (PARTITION BY season, team_id ORDER BY games DESC NULLS LAST) = 1)
    GROUP BY season, team_id
),
preseason AS (
    SELECT season, team_id, rank AS first_rank FROM weekly_ratings WHERE week = 0
    UNION ALL
    SELECT season, team_id, rank FROM fcs_ratings WHERE week = 0
)
SELECT
    season,
    team_id,
    rated.team,
    is_fbs,
    rated.conference,
    season_stage,
    main_coaches.coach AS coach, -- The head coach of the most games, or all who are level on that. Known in the seasons that have the coaches feed.
    rated.wins AS wins, -- Games won so far, against any opponent.
    losses,
    ties,
    standing.conference_wins AS conference_wins, -- Wins that count in the conference's standings, so not a title game; null for an independent.
    standing.conference_losses AS conference_losses, -- Losses that count in the conference's standings; null for an independent.
    standing.conference_ties AS conference_ties, -- Ties that count in the conference's standings; null for an independent.
    rank,
    rating,
    lrmc_rank,
    lrmc_rating,
    first_rank AS preseason_rank, -- The place by rating in week 0.
    ap AS final_ap_rank, -- The place in the AP poll after the bowls. Null if unranked, or in a season for which the source lacks that poll.
    coaches_poll AS final_coaches_rank, -- The place in the Coaches poll after the bowls. Null if unranked, or in a season for which the source lacks that poll.
    committee AS committee_rank, -- The place in the playoff committee's ranking of selection day. From 2014, where the source has it.
    is_champion AS is_conference_champion, -- Whether it won its conference's title game, or without one had or shared the best record; bans are not known. Null for an independent, while the race is open, or where the sources cannot say.
    coalesce(stated_seed, seeds.seed) AS playoff_seed, -- The seed that the source states, or that follows from the committee's last ranking. From 2014; never a projection.
    coalesce(finish, CASE WHEN is_of_four AND season IN (SELECT season FROM playoffs WHERE finish = 'champion') THEN 'semifinal' END) AS playoff_finish, -- champion, runner_up, or the round in which it lost. From 2014, where the source names the rounds. Null outside the playoff, or while still in it.
    CASE WHEN is_fbs THEN list_contains(champion_ids, team_id) END AS is_national_champion -- Whether it won the playoff, or before that a game noted as the BCS's final (most from 2006) or a final AP or Coaches poll, so a title can be split. Null in a season whose sources give none of these, and in the FCS.
FROM latest_ratings AS rated
JOIN stages USING (season)
LEFT JOIN conference_standings AS standing USING (season, team_id)
LEFT JOIN main_coaches USING (season, team_id)
LEFT JOIN preseason USING (season, team_id)
LEFT JOIN poll_ranks USING (season, team_id)
LEFT JOIN playoffs USING (season, team_id)
LEFT JOIN seeds USING (season, team_id)
LEFT JOIN champions USING (season);
