"""Dagster's floor: the same job, instance and imports, with every asset and check doing nothing.

python benchmarks/floor.py WAREHOUSE 1982-2024
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import dagster as dg

from lrmc.cli.options import parse_seasons
from lrmc_assets.assets import ASSETS
from lrmc_assets.checks import ASSET_CHECKS
from lrmc_assets.launch import execute
from lrmc_assets.schedules import rate_seasons


def empty_asset(real: dg.AssetsDefinition) -> dg.AssetsDefinition:
    @dg.multi_asset(name=real.op.name, specs=list(real.specs), backfill_policy=real.backfill_policy)
    def nothing() -> dg.MaterializeResult:
        return dg.MaterializeResult()

    return nothing


def empty_checks(real: dg.AssetChecksDefinition) -> dg.AssetChecksDefinition:
    @dg.multi_asset_check(name=real.op.name, specs=list(real.check_specs))
    def nothing() -> Iterator[dg.AssetCheckResult]:
        for spec in real.check_specs:
            yield dg.AssetCheckResult(check_name=spec.name, passed=True)

    return nothing


if __name__ == "__main__":
    definitions = dg.Definitions(
        assets=list(map(empty_asset, ASSETS)), asset_checks=list(map(empty_checks, ASSET_CHECKS)), jobs=[rate_seasons]
    )
    job = definitions.resolve_job_def(rate_seasons.name)
    sys.exit(not execute(job, Path(sys.argv[1]), parse_seasons(sys.argv[2]), {}).success)
