"""The extract's columns by which a list can be filtered."""

from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import find_personal
from c45core.campaign.record import Campaign
from c45core.engine.database import Database
from c45core.models.document import ChurnModel, load_model
from c45core.warehouse.contract import Contract, source_of
from c45core.warehouse.named_columns import as_text
from c45core.warehouse.snapshots import Snapshot, snapshots_select
from c45core.workspace.last_result import LastResult
from c45core.workspace.lookup import personal_columns

# A longer menu is of no use, so the value has to be typed.
MAX_CHOICES = 300
BLANK = "(blank)"  # stands for a missing value

_last_categories: LastResult[dict[str, list[str]]] = LastResult()


def list_categories(
    db: Database, campaign: Campaign, snapshot: Snapshot, contract: Contract
) -> dict[str, list[str]]:
    """Return the categories that are neither ignored nor personal, with their values in the whole month.

    A category with more than `MAX_CHOICES` values has only one more than that.
    """
    model = load_model(db, campaign.model_version)

    def compute() -> dict[str, list[str]]:
        if not (names := _safe_categories(db, model, snapshot, contract)):
            return {}
        extract = snapshots_select(db, [snapshot], as_text(contract, names), names)
        context = {"sources": [*map(source_of, names)], "blank": BLANK, "limit": MAX_CHOICES + 1}
        row = db.row("workspace/list_filters.values", extract=extract, **context)
        return {name: row[source_of(name)] for name in names}

    return _last_categories.get((snapshot, model.training.fingerprint, contract), compute)


def _safe_categories(db: Database, model: ChurnModel, snapshot: Snapshot, contract: Contract) -> list[str]:
    hidden = personal_columns(model)
    categories = [
        name
        for name in snapshot.columns
        if contract.find(name) and contract.type_of(name) == "category" and name not in hidden
    ]
    # Training has screened the categories that it used. Any other, such as a new one, is screened here.
    used = {attribute.name for attribute in model.tree.attributes if attribute.values}
    screened = set() if model.has_rare_values else used - {each.column for each in model.training.findings}
    if unscreened := tuple(name for name in categories if name not in screened):
        inputs = Inputs(contract, unscreened)
        with inputs.create_view(db, [snapshot]) as rows:
            hidden |= {column.name for column in find_personal(db, rows, inputs, snapshot.has_ids)}
    return [name for name in categories if name not in hidden]
