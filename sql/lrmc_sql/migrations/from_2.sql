-- Format 2 to 3: note what is held, so that only the rest is fetched. It did not record the parts.
INSERT INTO fetches BY NAME
WITH held AS (
    SELECT table_name, season, source, written_at AS answered_at, is_finished
    FROM lrmc_contents JOIN seasons USING (season)
    WHERE table_name <> 'corrections' AND NOT is_absent
),
with_rows AS (
    SELECT 'raw_games' AS table_name, season FROM raw_games
    GROUP BY season HAVING NOT bool_or(source = 'sportsdataverse' AND home_pregame_elo IS NOT NULL)
    -- Those conditions find the rows of two sources, mixed. The keyless files have no Elo, and their classes are 4.
    UNION SELECT 'recruiting', season FROM recruiting JOIN seasons USING (season)
    GROUP BY season HAVING bool_and((classes = 4) = (source = 'sportsdataverse'))
    UNION SELECT 'lines', season FROM lines
    UNION SELECT 'raw_polls', season FROM raw_polls
    UNION SELECT 'coaches', season FROM coaches JOIN seasons USING (season) WHERE source <> 'sportsdataverse'
    UNION SELECT 'teams', season FROM teams
    UNION SELECT 'box_scores', season FROM box_scores JOIN seasons USING (season) WHERE source <> 'cfbd'
),
parts AS (
    FROM with_rows
    UNION ALL BY NAME
    SELECT DISTINCT 'box_scores' AS table_name, game.season, season_type, week
    FROM box_scores JOIN raw_games AS game USING (game_id) WHERE source = 'cfbd'
),
-- A team with two scores against one opponent on one day is a game that the source once doubled.
doubled AS (
    SELECT season FROM raw_games WHERE completed
    GROUP BY season, kickoff::DATE, home_team_id, away_team_id
    HAVING count(DISTINCT (home_points, away_points)) > 1 AND bool_or(home_classification = 'fbs')
)
SELECT
    * EXCLUDE (is_finished),
    table_name = 'raw_games' AND season IN (FROM doubled) AS is_due,
    is_finished AND answered_at >= make_date(season + 1, 2, 1) AS is_confirmed,
    false AS is_alarm
FROM parts JOIN held USING (table_name, season);

-- Its odds were published, and start their history.
INSERT INTO published_odds BY NAME
SELECT 1 AS publication, published_at, (SELECT max(model_version) FROM published_ratings) AS model_version, odds.*
FROM lrmc_earlier.season_odds AS odds CROSS JOIN warehouse_info
WHERE published_at IS NOT NULL;
