import pytest

from c45core.data.warehouse import open_warehouse
from tests.stored_months import Store


@pytest.fixture
def store(tmp_path):
    with open_warehouse(":memory:") as db:
        yield Store(db, tmp_path)
