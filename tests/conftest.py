import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The folder of public sense-tagged data, which cannot be shipped with the project."""
    folder = os.environ.get("WSDTUI_PUBLIC_DATA")
    if not folder:
        pytest.skip("WSDTUI_PUBLIC_DATA is not set")
    return Path(folder)
