"""The look-ups behind the analyst's pages: a search by id, and one subscriber's scores and attributes."""

from dataclasses import dataclass
from datetime import timedelta

import pyarrow as pa

from c45core.engine.database import ROWS, Database
from c45core.models.document import ChurnModel, load_model
from c45core.reading.months import month_end
from c45core.records import parsed
from c45core.scores.scorings import Scoring, scorings_by_month
from c45core.tree.model import Attribute
from c45core.tree.using.explain import Explanation, follow_path
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import Snapshot, get_snapshot
from c45core.wording import Language


@dataclass(frozen=True)
class SubscriberMonth:
    """A subscriber's score in one month, with their part in that month's campaign."""

    subscriber_id: str
    month: str
    churn_probability: float
    rank: int
    is_eligible: bool
    is_control: bool | None  # None for those who were not selected
    is_withdrawn: bool
    offer: str | None
    reasons: list[str]  # stored only for the selected
    was_contacted: bool
    churned: bool | None


@dataclass(frozen=True)
class Profile:
    """What a model saw of a subscriber in one month."""

    attributes: dict[str, str | None]  # values as text by label, the most telling first
    path: Explanation  # through the tree


def subscriber_history(db: Database, subscriber: str) -> list[SubscriberMonth]:
    """Return each month in which the subscriber was scored, newest first."""
    scorings = [*scorings_by_month(db).values()]
    return parsed(list[SubscriberMonth], db.rows("workspace/lookup.scores", scorings=scorings, id=subscriber))


def search_ids(db: Database, scoring: Scoring, text: str, limit: int) -> list[SubscriberMonth]:
    """Return the riskiest subscribers whose id contains the text, in any letter case."""
    rows = db.rows("workspace/lookup.scores", scorings=[scoring], part_of_id=text, limit=limit)
    return parsed(list[SubscriberMonth], rows)


def subscriber_profile(
    db: Database, scoring: Scoring, subscriber: str, contract: Contract, language: Language
) -> Profile:
    """Return the subscriber's attributes and their path through the tree, for a scoring that is not stale."""
    model, snapshot = load_model(db, scoring.version), get_snapshot(db, scoring.month)
    shown = _shown_attributes(model, snapshot, contract)
    inputs = model.inputs.only(dict.fromkeys([*model.inputs.names, *shown]))
    with (
        db.register(pa.table({"id": [subscriber]})) as ids,
        inputs.create_view(db, [snapshot], among=ids) as subscribers,
    ):
        row = db.row(ROWS, table=subscribers, key={"id": subscriber})
    values = {column.name: row[column.source] for column in inputs.attributes}
    vocabulary = model.vocabulary(language, contract.names)

    def as_text(name: str) -> str | None:
        value = values[name]
        if value is None or isinstance(value, str):
            return value
        if name in inputs.dates and snapshot.month:
            return (month_end(snapshot.month) - timedelta(days=value)).isoformat()
        return vocabulary.for_display(Attribute(name, None)).number(value)

    return Profile(
        {vocabulary.label(name): as_text(name) for name in shown},
        follow_path(vocabulary.tree(model.tree), values, language=language),
    )


def personal_columns(model: ChurnModel) -> set[str]:
    """Return the columns that training found to identify people, even if `data.keep` lists them."""
    return {finding.column for finding in model.training.findings if finding.kind in ("personal", "id-like")}


def _shown_attributes(model: ChurnModel, snapshot: Snapshot, contract: Contract) -> list[str]:
    """Return the extract's columns that the model was trained on, then what it uses of logs and formulas."""
    trained, used = model.training_inputs, model.inputs
    hidden = personal_columns(model) | {name for name, kind in contract.columns.items() if kind == "ignore"}
    gains = {each.attribute: each.gain for each in model.training.gains}
    own = [
        name for name in trained.names if name in snapshot.columns and trained.only([name]).are_in(snapshot)
    ]
    # A trend only restates a column, and the reasons give those that matter.
    computed = [*used.used_formulas, *(name for name, derived in used.derived.items() if derived.log)]
    ranked = (sorted(names, key=lambda name: -gains.get(name, 0)) for names in (own, computed))
    return [name for names in ranked for name in names if name not in hidden]
