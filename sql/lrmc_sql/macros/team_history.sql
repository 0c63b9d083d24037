-- A team's final or latest row of each season.
CREATE MACRO team_history(wanted) AS TABLE
FROM ratings WHERE team_id = (SELECT team_id_of(wanted)) ORDER BY season;
