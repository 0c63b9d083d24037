"""The Dagster project. The assets are in the six modules below, in the order of the data."""

import warnings

# One run for a whole range of seasons is over a hundred times faster than a run for each.
warnings.filterwarnings("ignore", message="Parameter `backfill_policy` .* is currently in beta")

from lrmc_assets import sources, games, lrmc, rating, odds, publish  # noqa: E402, I001

ASSET_MODULES = [sources, games, lrmc, rating, odds, publish]
