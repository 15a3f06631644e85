import pytest

from c45core.engine.duck import DuckDatabase, connect
from c45core.warehouse.connection import open_warehouse
from tests.campaign.scored_warehouse import ScoredWarehouse
from tests.planted import ensemble_of, subscribers


@pytest.fixture(scope="module")
def ensemble():
    return ensemble_of(DuckDatabase(connect()), subscribers(3_000))


@pytest.fixture
def warehouse(tmp_path, ensemble):
    with open_warehouse(":memory:") as db:
        yield ScoredWarehouse(db, tmp_path, ensemble)
