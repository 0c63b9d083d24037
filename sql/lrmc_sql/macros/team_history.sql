-- A team's final or latest row of each season, in the FBS or the FCS.
CREATE MACRO team_history(wanted) AS TABLE
FROM latest_ratings WHERE team_id = (SELECT team_id_of(wanted)) ORDER BY season;
