"""The code location: the definitions, set up from the `LRMC_` variables."""

from lrmc.settings import load_settings
from lrmc_assets.build import build_definitions

defs = build_definitions(load_settings())
