"""The DuckDB files: a private working file that runs write, and the published file that analysts read."""
