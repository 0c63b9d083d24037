import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of real games, which may not be redistributed."""
    if not os.environ.get("LRMC_TEST_DATA"):
        pytest.skip("LRMC_TEST_DATA is not set")
    return Path(os.environ["LRMC_TEST_DATA"]).resolve()
