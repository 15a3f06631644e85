import pytest

from c45core.errors import InputError
from c45core.models.plan import plan_training
from c45core.models.settings import TrainingSettings
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.warehouse.connection import open_warehouse
from tests.loading import Loader

EXTRACT = "id,x,status\n1,5,gone\n2,6,here\n3,7,here\n"


def test_a_corrected_positive_stops_training_until_the_month_is_loaded_again(tmp_path):
    with open_warehouse(":memory:") as db:
        loader = Loader(db, tmp_path).set(label="status", positive="here")
        loader.load(EXTRACT)
        update_outcomes(db, OutcomeSettings())
        with pytest.raises(InputError, match="read as 'stayed' in 2026-03"):
            plan_training(db, loader.set(positive="gone").contract, TrainingSettings())
        loader.load(EXTRACT, replace=True)
        update_outcomes(db, OutcomeSettings())
        assert plan_training(db, loader.contract, TrainingSettings()).snapshots[0].churned == 1
