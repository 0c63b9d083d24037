-- Every season's `ratings` as they stood published at a moment, in UTC.
CREATE MACRO ratings_as_of(moment) AS TABLE
FROM published_ratings
WHERE published_at <= moment::TIMESTAMP
QUALIFY publication = max(publication) OVER (PARTITION BY season)
ORDER BY season, rank;
