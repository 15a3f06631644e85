import shutil

import pytest

from tests.flows.pages.visitor import visiting


@pytest.fixture(scope="package")
def served(tmp_path_factory):
    root = tmp_path_factory.mktemp("pages") / "workspace"
    with visiting(root) as visitor:
        yield root, visitor


@pytest.fixture
def root(served, awkward_original):
    shutil.rmtree(served[0], ignore_errors=True)
    return shutil.copytree(awkward_original, served[0])


@pytest.fixture
def visitor(served, root):
    return served[1]
