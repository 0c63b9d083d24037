-- What each publication changed for each team, against the season's publication before.
CREATE VIEW rating_changes AS
SELECT
    publication, published_at, season, week, team_id, team, rank, rating,
    lag(week) OVER earlier AS previous_week, -- The week published before; the same week means more games or a correction.
    lag(rank) OVER earlier AS previous_rank, -- The rank published before.
    lag(rating) OVER earlier AS previous_rating, -- The rating published before.
    previous_rank - rank AS places_gained, -- The previous rank minus this one.
    rating - previous_rating AS rating_change, -- This rating minus the previous one.
    model_version <> lag(model_version) OVER earlier AS is_new_model -- Whether a release or a model file changed the model in between.
FROM published_ratings
WINDOW earlier AS (PARTITION BY season, team_id ORDER BY publication)
QUALIFY previous_rank IS NOT NULL AND (places_gained <> 0 OR abs(rating_change) > 1e-6);
