-- The id of the FBS team that has, or once had, this name. Case, accents and punctuation do not matter.
CREATE MACRO team_id_of(wanted) AS (
    SELECT coalesce(
        first(named.team_id ORDER BY named.team = wanted DESC, named.season DESC),
        error('No team is named ' || wanted)
    )
    FROM (SELECT team_id, team, max(season) AS season FROM ratings GROUP BY ALL) AS named
    WHERE name_key(named.team) = name_key(wanted)
);
