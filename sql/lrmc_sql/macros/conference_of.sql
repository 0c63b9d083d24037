-- The stored name of the one conference that a name means in a season, or null.
CREATE MACRO conference_of(wanted, of_season) AS (
    SELECT CASE WHEN len(found_names) = 1 THEN found_names[1] END
    FROM (SELECT conferences_named(wanted, of_season) AS found_names)
);
