import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The folder of other people's data sets, which the project does not ship."""
    folder = os.environ.get("BAYES_REF_DATA")
    if not folder:
        pytest.skip("BAYES_REF_DATA is not set")
    return Path(folder)
