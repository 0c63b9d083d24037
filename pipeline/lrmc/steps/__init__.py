"""What each asset and check does to the warehouse. Dagster only decides when; nothing here imports it."""
