import os
import shutil
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.support")

from tests.support import Project  # noqa: E402


@pytest.fixture(scope="session")
def public_data():
    """The folder of public sense-tagged data, which cannot be shipped with the project."""
    folder = os.environ.get("WSDTUI_PUBLIC_DATA")
    if not folder:
        pytest.skip("WSDTUI_PUBLIC_DATA is not set")
    return Path(folder)


@pytest.fixture(autouse=True)
def default_annotator(monkeypatch):
    monkeypatch.setenv("WSDTUI_ANNOTATOR", "user1")


@pytest.fixture
def project(tmp_path):
    """A path with no project yet."""
    return Project(tmp_path / "project.db")


@pytest.fixture
def bank(project):
    """Ten contexts, b0 to b9, with the senses money and shore."""
    return project.with_bank()


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("sample") / "sample.db").with_sample().path


@pytest.fixture
def sample(project, sample_file):
    """The bundled sample with its senses and seeds, and no labels."""
    shutil.copy(sample_file, project.path)
    return project
