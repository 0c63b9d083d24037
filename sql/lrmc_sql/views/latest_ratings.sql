-- `ratings`, and also each rated FCS team's row of the same week, which is ranked within the FCS.
CREATE VIEW latest_ratings AS
SELECT
    *,
    true AS is_fbs -- Whether the team was FBS that season. If not, its ranks are among the FCS.
FROM ratings
UNION ALL
SELECT *, false FROM fcs_ratings SEMI JOIN ratings USING (season, week);
