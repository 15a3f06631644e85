import pytest

from c45core.data.warehouse import open_warehouse
from tests.loading import Loader


@pytest.fixture
def db():
    with open_warehouse(":memory:") as db:
        yield db


@pytest.fixture
def loader(db, tmp_path):
    return Loader(db, tmp_path)
