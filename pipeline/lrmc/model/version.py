"""The model's version, which every rated season records. A warehouse of any other is rated afresh."""

import zlib

from lrmc.model import constants

# Raise this when the same games give other numbers for any reason but a constant.
REVISION = 7

_CONSTANTS = repr([value for name, value in sorted(vars(constants).items()) if name.isupper()])
MODEL_VERSION = f"{REVISION}-{zlib.crc32(_CONSTANTS.encode()):08x}"
