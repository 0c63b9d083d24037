"""Everything that imports Dagster. The work itself is in `lrmc.tables`; these modules say when it runs."""

import warnings

# One run for a whole range of seasons is over a hundred times faster than a run for each.
warnings.filterwarnings("ignore", message="Parameter `backfill_policy` .* is currently in beta")
