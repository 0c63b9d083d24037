-- Why a team stands where it does: its `rating_parts`, by default for the season's latest week.
CREATE MACRO explain_rating(wanted, of_season, through_week := NULL) AS TABLE
FROM rating_parts(
    of_season,
    coalesce(through_week, (SELECT max(latest.week) FROM rated_weeks AS latest WHERE latest.season = of_season))
)
WHERE team_id = (SELECT team_id_of(wanted))
ORDER BY week, kickoff;
