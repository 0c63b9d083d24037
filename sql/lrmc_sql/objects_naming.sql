-- The views and macros, in any schema of the file, whose definition has the word $word.
SELECT DISTINCT kind || ' ' || if(schema_name = 'main', '', schema_name || '.') || name
FROM (
    SELECT 'view' AS kind, view_name AS name, sql[strpos(sql, ' AS '):] AS definition, database_name, schema_name
    FROM duckdb_views()
    WHERE NOT internal
    UNION ALL
    SELECT 'macro', function_name, macro_definition, database_name, schema_name FROM duckdb_functions()
)
WHERE database_name = current_database() AND regexp_matches(definition, '\b' || $word || '\b', 'i')
ORDER BY ALL;
