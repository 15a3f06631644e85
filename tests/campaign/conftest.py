import pytest

from c45core.engine.duck import DuckDatabase, connect
from c45core.warehouse.connection import open_warehouse
from tests.campaign.desk import Desk
from tests.planted import companions_of, subscribers


@pytest.fixture(scope="module")
def companions():
    return companions_of(DuckDatabase(connect()), subscribers(3_000))


@pytest.fixture
def desk(tmp_path, companions):
    with open_warehouse(":memory:") as db:
        yield Desk(db, tmp_path, companions)
