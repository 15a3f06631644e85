"""What a month's scores say is coming: leavers and revenue at risk, in all and by segment."""

from dataclasses import dataclass

from c45core.attributes.inputs import Inputs
from c45core.engine.database import Database
from c45core.evaluation.scorecard import keep_card_scores
from c45core.models.document import ChurnModel
from c45core.reading.names import find_name
from c45core.records import parsed
from c45core.scores.ledger import Scoring
from c45core.warehouse.contract import Contract
from c45core.warehouse.snapshots import get_snapshot
from c45core.warehouse.value import Worth

MONTH, ROWS, BY_CARD = "outlook_month", "outlook_rows", "outlook_by_card"
SUMS = {
    "subscribers": "1",
    "leavers": "churn_probability",
    "revenue": "worth",
    "at_risk": "worth * churn_probability",
    "without_value": "cast(worth is null as integer)",
}


@dataclass(frozen=True)
class Prospect:
    subscribers: float = 0
    leavers: float = 0
    revenue: float = 0
    at_risk: float = 0
    without_value: float = 0

    def __sub__(self, part: "Prospect") -> "Prospect":
        return Prospect(**{name: getattr(self, name) - getattr(part, name) for name in SUMS})


@dataclass(frozen=True)
class RiskForecast:
    worth: Worth | None
    in_all: Prospect
    by_leaf: dict[int, Prospect]
    by_card_rule: tuple[Prospect, ...]  # empty if the month lacks a column that the scorecard tests


def look_ahead(
    db: Database, scoring: Scoring, model: ChurnModel, contract: Contract, worth: Worth | None
) -> RiskForecast:
    snapshot = get_snapshot(db, scoring.month)
    worth = worth if worth and find_name(worth.name, snapshot.columns) else None
    value = worth and worth.column(snapshot, contract)
    has_card = model.scorecard is not None and db.can.scorecard and model.card_inputs.are_in(snapshot)
    tested = model.card_inputs if has_card else model.inputs.only(())
    inputs = tested
    if value and value.name not in tested.names:
        typed = tested.contract.with_columns(tested.contract.columns | {value.name: "number"})
        inputs = Inputs(typed, (*tested.names, value.name), tested.derivable)
    by_rule = []
    with db.temporary(BY_CARD, ROWS, MONTH):
        inputs.view(db, MONTH, [snapshot])
        sources = [one.source for one in tested.attributes]
        context = {"scoring": scoring, "sources": sources, "value": value, "months": worth and worth.months}
        db.view(ROWS, "scores/risk_forecast.subscribers", table=MONTH, **context)
        leaves = db.rows("scores/risk_forecast.by_leaf", table=ROWS, sums=SUMS)
        if has_card and model.scorecard:
            keep_card_scores(db, BY_CARD, model, ROWS, ("churn_probability", "worth"))
            rules = len(model.scorecard.rules)
            by_rule = db.rows("evaluation/scorecard.by_rule", scores=BY_CARD, rules=rules, sums=SUMS)[1:]
    return RiskForecast(
        worth,
        Prospect(**{name: sum(row[name] for row in leaves) for name in SUMS}),
        {row["rule_id"]: parsed(Prospect, row) for row in leaves},
        parsed(tuple[Prospect, ...], by_rule),
    )
