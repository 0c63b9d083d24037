-- The stored names of the conferences that a name could mean in a season: its own, or else those whose name it begins.
-- `of_division` may be 'fbs' or 'fcs'.
CREATE MACRO conferences_named(wanted, of_season, of_division := NULL) AS (
    SELECT list_sort(list_distinct(coalesce(
        list(found_conference) FILTER (found_key = search_key(wanted)), list(found_conference), []
    )))
    FROM conference_names AS known (found_conference, found_key)
    JOIN (
        SELECT DISTINCT conference, season, CASE WHEN is_fbs THEN 'fbs' ELSE division END FROM priors
    ) AS held (found_conference, found_season, found_division) USING (found_conference)
    WHERE found_season = of_season
        AND (of_division IS NULL OR found_division = of_division)
        AND search_key(wanted) <> ''
        AND starts_with(found_key, search_key(wanted))
);
