"""Which rows of a month a model may have learnt from, when another model's split chooses the test set."""

from c45core.engine.database import Database
from c45core.models.document import ChurnModel
from c45core.models.split_groups import SplitGroups
from c45core.models.versions import TrainedMonth
from c45core.reading.names import find_name
from c45core.warehouse.snapshots import Snapshot, list_snapshots

UNITS, SUBSCRIBERS, LEARNT = "unseen_units", "unseen_subscribers", "unseen_learnt"


def may_have_seen(model: ChurnModel, snapshot: Snapshot, folding: SplitGroups | None) -> bool:
    """Whether the model may have learnt from rows of the test set that `folding` gives in this month."""
    if not _overlapping(model, snapshot):
        return False
    return not (_can_split_again(model, snapshot) and model.training.folding == folding)


def keep_seen(db: Database, table: str, model: ChurnModel, snapshot: Snapshot) -> None:
    """Keep the `snapshot` and `id` of each row that the model may have learnt from."""
    with db.temporary(UNITS, SUBSCRIBERS, LEARNT):
        if _can_split_again(model, snapshot):
            if folding := model.training.folding:
                folding.keep_units(db, UNITS, [snapshot], model.contract)
            db.keep(table, "evaluation/unseen.outside_test_set", snapshot=snapshot, units=folding and UNITS)
            return
        # The ids tell nothing, so rows are known by their values. If a source is gone, none can be cleared.
        sources = _overlapping(model, snapshot)
        fingerprints = {source.snapshot_fingerprint for source in sources}
        learnt = [one for one in list_snapshots(db) if one.fingerprint in fingerprints]
        is_stored = fingerprints == {one.fingerprint for one in learnt}
        inputs = model.learnt.only(
            name
            for name in model.learnt.plain_columns
            if is_stored and all(find_name(name, one.columns) for one in (snapshot, *learnt))
        )
        inputs.view(db, SUBSCRIBERS, [snapshot])
        inputs.view(db, LEARNT, learnt or [snapshot])
        tables = {"subscribers": SUBSCRIBERS, "learnt": LEARNT}
        db.keep(table, "evaluation/unseen.equal_rows", columns=inputs.attributes, **tables)


def _overlapping(model: ChurnModel, snapshot: Snapshot) -> list[TrainedMonth]:
    """The model's months that may hold the same rows. An undated file may be of any month."""
    return [
        source
        for source in model.training.sources
        if source.month == snapshot.month or not (source.month and snapshot.month)
    ]


def _can_split_again(model: ChurnModel, snapshot: Snapshot) -> bool:
    """Whether the model's own split, applied to this snapshot, tells which rows it left for testing."""
    folding, id_name = model.training.folding, model.contract.id
    if not model.training.holds_out or (folding and not folding.applies_to(snapshot)):
        return False
    # After a change of --id, the old id column is stored as an attribute.
    has_same_ids = snapshot.has_ids and id_name is not None and not find_name(id_name, snapshot.columns)
    is_same_load = all(
        source.snapshot_fingerprint == snapshot.fingerprint for source in _overlapping(model, snapshot)
    )
    return has_same_ids or is_same_load or bool(folding and folding.is_person)
