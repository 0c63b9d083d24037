-- Every FBS team's rating in one week as a weighted mean: a row for each game, and one for the prior.
-- `level` is the rating that the game alone suggests, the shares add up to 1, and the contributions to the rating.
-- `box_credit` is the box score's part of a level, and the `from_` columns are the prior's. `input_parts` has every input's.
CREATE MACRO rating_parts(of_season, of_week, with_fcs := false) AS TABLE
/* No WITH, which DuckDB 1.4.0 and 1.4.1 lose from a stored macro. */
SELECT
    team_id, team, week, game_id, kickoff, opponent_id, opponent, site, points, opponent_points,
    opponent_rank, opponent_rating, expected_margin, margin, level,
    pull / sum(pull) OVER (PARTITION BY team_id) AS share,
    share * level AS contribution,
    box_points AS box_credit, from_past_seasons, from_recruiting, from_new_coach
FROM (
    -- The balance equation says that outflow * (exp(gap) - 1) sums to zero, so these pulls average the levels exactly.
    SELECT
        parts.*,
        rated.team,
        slope * (level - rated.rating) AS gap,
        outflow * CASE WHEN abs(gap) < 1e-7 THEN 1 ELSE (exp(gap) - 1) / gap END AS pull
    FROM (
        -- `outflow` is the weight with which the chain leaves the team through this part.
        SELECT
            played.* EXCLUDE (season, season_type, completed, team, opponent_rating),
            other.rank AS opponent_rank,
            other.rating AS opponent_rating,
            box_credit * played.side AS box_points,
            other.rating + played.side * credit AS level,
            weight / (1 + exp(slope * played.side * credit)) AS outflow
        FROM all_team_games AS played
        JOIN (SELECT game_id, credit, weight FROM game_credits WHERE season = of_season AND week = of_week) AS counted USING (game_id)
        JOIN (SELECT game_id, box_credit FROM box_credits WHERE season = of_season) AS boxed USING (game_id)
        JOIN (FROM all_ratings WHERE season = of_season AND week = of_week) AS other ON other.team_id = opponent_id
        CROSS JOIN (FROM rated_weeks WHERE season = of_season AND week = of_week) AS now
        WHERE played.season = of_season
        UNION ALL BY NAME
        SELECT
            0 AS week,
            team_id,
            'Preseason prior' AS opponent,
            average_team_rating + prior AS level,
            from_past_seasons,
            from_recruiting,
            from_new_coach,
            probability * row_weight AS outflow
        FROM transition_matrix AS step
        JOIN priors ON priors.team_id = from_team_id AND priors.season = of_season
        CROSS JOIN (FROM rated_weeks WHERE season = of_season AND week = of_week) AS now
        WHERE step.season = of_season AND step.week = of_week AND chain = 'in_season' AND to_team_id = 0
    ) AS parts
    JOIN (FROM all_ratings WHERE season = of_season AND week = of_week) AS rated USING (team_id)
    CROSS JOIN (FROM rated_weeks WHERE season = of_season AND week = of_week) AS now
    WHERE with_fcs OR rated.rank IS NOT NULL
)
ORDER BY team_id, week, kickoff;
