"""The rest of a season, simulated. Arrays here have a row for each team and a column for each simulation."""
