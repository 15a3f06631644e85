import pytest

from c45core.engine.duck import DuckDatabase, connect
from c45core.warehouse.connection import open_warehouse
from tests.campaign.scored_warehouse import ScoredWarehouse
from tests.planted import ensemble_of, subscribers


@pytest.fixture(scope="package")
def ensemble():
    return ensemble_of(DuckDatabase(connect()), subscribers(3_000))


@pytest.fixture
def warehouse(tmp_path, ensemble):
    with open_warehouse(":memory:") as db:
        yield ScoredWarehouse(db, tmp_path, ensemble)


@pytest.fixture
def tree_alone(warehouse):
    """For tests that are not about the blend. Its reasons take most of the time of a list."""
    warehouse.ensemble = None


@pytest.fixture(scope="module")
def module_warehouse(tmp_path_factory, ensemble):
    with open_warehouse(":memory:") as db:
        yield ScoredWarehouse(db, tmp_path_factory.mktemp("warehouse"), ensemble)
