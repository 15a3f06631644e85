"""The model as data: one JSON document that holds no ids and no rows."""

import json
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import Field

from c45core.attributes.derived import Derived
from c45core.attributes.frames import keep_frame
from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import MIN_ROWS_TO_POOL, MIN_SHARING
from c45core.attributes.screening import Finding
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.database import ROWS, Database
from c45core.engine.duck import open_duckdb
from c45core.errors import InputError
from c45core.models.ensemble import Ensemble
from c45core.models.predictor import Predictor
from c45core.models.split_groups import SplitGroups
from c45core.models.statistics import CardCounts, Evaluation, Profile, VotePrecision
from c45core.models.versions import Decision, TrainedMonth, list_versions
from c45core.reading.options import ColumnType
from c45core.records import adapter, parsed, utc_now
from c45core.scorecard.model import Card
from c45core.tree.growing.gain_table import AttributeGain
from c45core.tree.model import Tree
from c45core.tree.using.conditions import tested_attributes
from c45core.tree.using.rules import Rule, list_rules
from c45core.warehouse.contract import Contract, DisplayName
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Language, Message

FORMAT_VERSION = 3


@dataclass(frozen=True)
class Training:
    sources: tuple[TrainedMonth, ...]
    fingerprint: str  # of the data and the settings
    settings: dict[str, Any]
    rows: int
    churn_rate: float
    fold_rows: dict[str, int]
    holds_out: bool  # false if the data was so small that every row was trained on
    findings: tuple[Finding, ...]
    notes: tuple[str, ...]
    gains: tuple[AttributeGain, ...]
    split_groups: Annotated[SplitGroups | None, Field(alias="folding")] = None
    pools_rare_values: bool = False  # format 1 did not
    repeats: tuple[Message, ...] = ()  # on rows that were left out because they repeat test rows

    @property
    def months(self) -> tuple[str, ...]:
        return tuple(source.name for source in self.sources)

    @property
    def has_biased_split(self) -> bool:
        """Format 2 could put a whole block of look-alike subscribers into one set."""
        return self.split_groups is not None and not self.split_groups.is_person

    def includes(self, snapshot: Snapshot) -> bool:
        return any(source.is_of(snapshot) for source in self.sources)

    saw = includes  # OLD -> includes

    @property
    def folding(self) -> SplitGroups | None:  # OLD -> split_groups
        return self.split_groups


@dataclass(frozen=True)
class ChurnModel:
    tree: Tree
    contract: Contract
    training: Training
    ensemble: Annotated[Ensemble | None, Field(alias="companions")] = None
    # What was measured on the test subscribers: figures by member, cases and churners by rule, and votes.
    held_out: dict[str, Evaluation] = field(default_factory=dict)
    rule_counts: dict[int, tuple[float, float]] | None = None
    votes: VotePrecision | None = None
    profiles: tuple[Profile, ...] = ()  # what drift is measured against
    derived: tuple[Derived, ...] = ()
    # It explains, and has no part in the scores. Format 1 and Spark have none.
    scorecard: Card | None = None
    card_counts: CardCounts | None = None

    @property
    def evaluation(self) -> Evaluation | None:
        """The held-out figures of `churn_probability`."""
        return self.held_out.get("blend" if self.ensemble else "c45")

    @property
    def horizon(self) -> int | None:
        """The months that its probabilities cover. Format 1 did not keep it."""
        return self.training.sources[-1].horizon

    @property
    def is_weighted(self) -> bool:
        """Whether control groups stood for the contacted in its months."""
        return self.evaluation is not None and self.evaluation.is_weighted

    @property
    def has_rare_values(self) -> bool:
        """Whether it was stored before rare values were pooled, and has some."""
        rarest = {
            one.column: min(
                weight for bin, weight in zip(one.bins, one.weights, strict=True) if bin is not None
            )
            for one in self.profiles
            if one.edges is None and any(one.bins)
        }
        # A category without a profile has thousands of values.
        categories = [attribute.name for attribute in self.tree.attributes if attribute.values]
        is_exempt = self.training.pools_rare_values or self.training.rows < MIN_ROWS_TO_POOL
        return not is_exempt and any(rarest.get(name, 0) < MIN_SHARING for name in categories)

    @property
    def inputs(self) -> Inputs:
        """The attributes without which it cannot score."""
        used = {self.tree.attributes[index].name for index in tested_attributes(self.tree)}
        used.update(self.ensemble.attributes if self.ensemble else ())
        return Inputs(
            self.contract, tuple(name for name in self.contract.columns if name in used), self.derived
        )

    @property
    def needed_columns(self) -> dict[str, ColumnType]:
        """What a frame must hold for `predict`."""
        return self.inputs.table_columns

    @property
    def predictor(self) -> Predictor:
        return Predictor(self.tree, self.ensemble, self.inputs)

    @property
    def training_inputs(self) -> Inputs:
        """All that training looked at, whether or not it found a use for it."""
        return self.inputs.only(attribute.name for attribute in self.tree.attributes)

    @property
    def scorecard_inputs(self) -> Inputs:
        card = self.scorecard
        return (
            self.inputs.only(card.attributes[i].name for i in card.tested_attributes)
            if card
            else self.inputs.only(())
        )

    @property
    def members(self) -> tuple[str, ...]:
        return self.predictor.members

    @property
    def learnt(self) -> Inputs:  # OLD -> training_inputs
        return self.training_inputs

    @property
    def companions(self) -> Ensemble | None:  # OLD -> model.ensemble (the setting `companions` stays)
        return self.ensemble

    @property
    def holds_rare_values(self) -> bool:  # OLD -> has_rare_values
        return self.has_rare_values

    def vocabulary(
        self, language: Language = "en", names: dict[str, DisplayName] | None = None
    ) -> Vocabulary:
        return Vocabulary(self.training_inputs, language, names)

    def rules(self, language: Language = "en", names: dict[str, DisplayName] | None = None) -> list[Rule]:
        """The tree's rules, counted on the test subscribers if any were held out."""
        rules = list_rules(
            self.vocabulary(language, names).tree(self.tree), self.rule_counts, language=language
        )
        return [replace(rule, is_weighted=self.is_weighted) for rule in rules]

    def predict(self, frame: pd.DataFrame, month: str | None = None) -> pd.DataFrame:
        """Score a frame with the extract's own columns, by the same SQL as a stored month."""
        predictor = self.predictor
        with open_duckdb() as db:
            keep_frame(db, "subscribers", frame, predictor.inputs, month)
            predictor.keep_scores(db, "subscribers", ["position"], "scored")
            scores = db.fetch(ROWS, table="scored", columns=predictor.outputs, order="position")
        return scores.to_pandas().set_axis(frame.index)

    def to_json(self) -> str:
        document = adapter(ChurnModel).dump_python(self, by_alias=True)
        return json.dumps({"format_version": FORMAT_VERSION, **document}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        document = json.loads(text)
        if document["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"The model has format {document['format_version']}, and this release reads up to format "
                f"{FORMAT_VERSION}. Upgrade c45churn."
            )
        return parsed(cls, document)


def save_model(db: Database, version: str, model: ChurnModel, decision: Decision | None = None) -> None:
    """Store a version once, and add its decision later. Another registry's model of that number gives way."""
    stored = list_versions(db).get(version)
    if stored is not None and stored.fingerprint != model.training.fingerprint:
        stored = None
    if stored is not None and decision in (None, stored.decision):
        return
    record = {
        "fingerprint": model.training.fingerprint,
        "trained_at": stored.trained_at if stored else utc_now(),
        "sources": json.dumps([asdict(source) for source in model.training.sources]),
        "decision": decision and json.dumps(asdict(decision)),
        "document": model.to_json(),
    }
    with db.local.transaction():
        db.local.store_records("models", {"version": version}, [record])
        db.local.store_records("gain_tables", {"version": version}, [*map(asdict, model.training.gains)])


def load_model(db: Database, version: str) -> ChurnModel:
    records = db.local.records("models", version=version)
    if not records:
        raise InputError(f"The warehouse has no model version {version}. `churn status` lists the versions.")
    return _parse(records[0]["document"])


# Each step of a run loads the champion anew, and its companions take a while to parse.
_parse = lru_cache(maxsize=2)(ChurnModel.from_json)
