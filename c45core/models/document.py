"""A trained model as one JSON document, which holds no ids and no rows, and its copy in the warehouse."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache, partial
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import Field

from c45core.attributes.derived import Derived
from c45core.attributes.formulas import Formula
from c45core.attributes.frames import frame_table
from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import MIN_ROWS_TO_POOL, MIN_SHARING
from c45core.attributes.screening import Finding
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.database import ROWS, Database, Relation, TempTable
from c45core.engine.duck import open_duckdb
from c45core.engine.queries import render
from c45core.errors import InputError
from c45core.models.custom.model import CustomModel
from c45core.models.ensemble import Ensemble, member_names, used_attributes
from c45core.models.members import BLEND, TREE
from c45core.models.statistics import CardCounts, Evaluation, Profile, VotePrecision
from c45core.models.training_set import SplitGroups
from c45core.models.versions import Decision, TrainedMonth, list_versions
from c45core.reading.options import ColumnType
from c45core.records import adapter, parsed, utc_now
from c45core.scorecard.model import ScorecardModel
from c45core.scorecard.predict import scoring_sql
from c45core.tree.growing.gain_table import AttributeGain
from c45core.tree.model import Tree
from c45core.tree.using.rules import Rule, list_rules
from c45core.tree.using.scoring_sql import scoring_query
from c45core.warehouse.contract import Contract, DisplayName
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Language, Message

FORMAT_VERSION = 3
BATCH_CELLS = 1_500_000


@dataclass(frozen=True)
class Training:
    """What a model was trained on, and how."""

    sources: tuple[TrainedMonth, ...]
    fingerprint: str  # of the data and the settings
    settings: dict[str, Any]
    rows: int
    churn_rate: float
    fold_rows: dict[str, int]  # the sizes of the training, validation and test sets
    holds_out: bool  # False if the data was so small that every row was trained on
    findings: tuple[Finding, ...]
    notes: tuple[Message, ...]
    gains: tuple[AttributeGain, ...]
    split_groups: Annotated[SplitGroups | None, Field(alias="folding")] = None
    repeats: tuple[Message, ...] = ()  # the notes on rows that were dropped because they repeat test rows

    @property
    def months(self) -> tuple[str, ...]:
        return tuple(source.name for source in self.sources)

    @property
    def has_biased_split(self) -> bool:
        """Whether the split was that of format 2, which could put all look-alike subscribers in one set."""
        return self.split_groups is not None and not self.split_groups.is_person

    def includes(self, snapshot: Snapshot) -> bool:
        return any(source.is_of(snapshot) for source in self.sources)


@dataclass(frozen=True)
class ChurnModel:
    """A field's name, or its alias, is its key in stored documents, and cannot change."""

    tree: Tree
    contract: Contract
    training: Training
    ensemble: Annotated[Ensemble | None, Field(alias="companions")] = None
    # Measured on the test set: metrics by member, rows and leavers by rule, and precision by votes.
    held_out: dict[str, Evaluation] = field(default_factory=dict)
    rule_counts: dict[int, tuple[float, float]] | None = None
    votes: VotePrecision | None = None
    profiles: tuple[Profile, ...] = ()  # the reference for drift
    derived: tuple[Derived, ...] = ()
    # The scorecard explains, and has no part in the scores. Models of format 1 or from Spark have none.
    scorecard: ScorecardModel | None = None
    card_counts: CardCounts | None = None
    has_rare_values: bool = False  # A model of format 1 may name values that few subscribers share.
    formulas: tuple[Formula, ...] = ()  # as they were defined at training

    @property
    def members(self) -> tuple[str, ...]:
        return member_names(self.ensemble)

    @property
    def name(self) -> str:
        """What gives `churn_probability`: "blend", "c45", or a custom model that scores alone."""
        return self.ensemble.name if self.ensemble else TREE

    @property
    def is_custom_alone(self) -> bool:
        return self.name not in (BLEND, TREE)

    @property
    def custom_models(self) -> tuple[CustomModel, ...]:
        return self.ensemble.custom if self.ensemble else ()

    @property
    def evaluation(self) -> Evaluation | None:
        """The metrics of `churn_probability` on the test set."""
        return self.held_out.get(self.name)

    @property
    def horizon(self) -> int | None:
        """The number of months that the probabilities cover. Format 1 did not store it."""
        return self.training.sources[-1].horizon

    @property
    def is_weighted(self) -> bool:
        """Whether control groups were weighted to stand for contacted subscribers in the training months."""
        return self.evaluation is not None and self.evaluation.is_weighted

    @property
    def inputs(self) -> Inputs:
        """The attributes that scoring needs."""
        used = used_attributes(self.tree, self.ensemble)
        names = tuple(name for name in self.contract.columns if name in used)
        return Inputs(self.contract, names, self.derived, self.formulas)

    @property
    def training_inputs(self) -> Inputs:
        """All attributes that the model was trained on, including those that it does not use."""
        return self.inputs.only(attribute.name for attribute in self.tree.attributes)

    @property
    def scorecard_inputs(self) -> Inputs:
        tested = self.scorecard.tested_attributes if self.scorecard else {}
        return self.inputs.only(attribute.name for attribute in tested.values())

    @property
    def needed_columns(self) -> dict[str, ColumnType]:
        """The columns that a frame must have for `predict`."""
        return self.inputs.table_columns

    @property
    def outputs(self) -> list[str]:
        """The columns that users get. For a tree alone, p_c45 would only repeat churn_probability."""
        return ["churn_probability", *(f"p_{name}" for name in self.members if self.ensemble)]

    def vocabulary(
        self, language: Language = "en", names: dict[str, DisplayName] | None = None
    ) -> Vocabulary:
        return Vocabulary(self.training_inputs, language, names)

    def rules(
        self,
        language: Language = "en",
        names: dict[str, DisplayName] | None = None,
        max_conditions: int | None = None,
    ) -> list[Rule]:
        """Return the tree's rules, counted on the test set if there was one."""
        tree = self.vocabulary(language, names).tree(self.tree)
        rules = list_rules(tree, self.rule_counts, language, max_conditions)
        return [replace(rule, is_weighted=self.is_weighted) for rule in rules]

    def with_pickles(self, read: Callable[[str], bytes], is_trusted: Callable[[CustomModel], bool]) -> Self:
        """Return the model with the means to score: `read` gives a custom model's pickle by its name."""
        if self.ensemble is None or not self.custom_models:
            return self
        custom = tuple(
            replace(model, read_pickle=partial(read, model.name) if is_trusted(model) else None)
            for model in self.custom_models
        )
        return replace(self, ensemble=replace(self.ensemble, custom=custom))

    def load_estimators(self) -> list[object]:
        """Check and load the custom models, which otherwise happens when they first score."""
        return [model.estimator for model in self.custom_models]

    def predict(self, frame: pd.DataFrame, month: str | None = None) -> pd.DataFrame:
        """Score a frame that has the extract's own columns, by the same SQL as a stored month."""
        with (
            open_duckdb() as db,
            frame_table(db, frame, self.inputs, month) as subscribers,
            self.score(db, subscribers, ["position"]) as scored,
        ):
            scores = db.fetch(ROWS, table=scored, columns=self.outputs, order="position")
        return scores.to_pandas().set_axis(frame.index)

    def score(self, db: Database, table: Relation, keep: Sequence[str]) -> TempTable:
        """Return a table with the `keep` columns, rule_id, each p_<member> and churn_probability."""
        attributes = self.inputs.attributes
        sources = {attribute.name: attribute.source for attribute in attributes}
        carried = [*keep, *(sources.values() if self.ensemble else ())]
        # A tree is too deep for sqlglot, so it is written in the engine's own SQL from the start.
        by_tree = db.from_own_dialect(scoring_query(self.tree, table, sources, carried, db.dialect))
        if self.ensemble is None:
            return db.create_temp_table("models/tree_scores", scoring_query=by_tree, keep=carried)
        select = render("models/tree_scores", scoring_query=by_tree, keep=carried)
        transform = partial(self.ensemble.score_batch, attributes, [*keep, "rule_id"])
        return db.map_batches(select, transform, BATCH_CELLS // max(len(carried), 30))

    def apply_scorecard(
        self, db: Database, table: Relation, keep: Sequence[str], with_risk: bool = False
    ) -> TempTable:
        """Return the `keep` columns and meets_N for each rule. `with_risk` adds points and p_scorecard."""
        assert self.scorecard is not None
        sources = {column.name: column.source for column in self.scorecard_inputs.attributes}
        card = scoring_sql(self.scorecard, sources)
        return db.create_temp_table(
            "evaluation/scorecard.scores", table=table, keep=keep, card=card, with_risk=with_risk
        )

    def to_json(self) -> str:
        document = adapter(ChurnModel).dump_python(self, by_alias=True)
        return json.dumps({"format_version": FORMAT_VERSION, **document}, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        document = json.loads(text)
        if document["format_version"] > FORMAT_VERSION:
            raise InputError(
                "model_format_too_new", format=document["format_version"], supported=FORMAT_VERSION
            )
        if document["format_version"] < 3:
            _upgrade_to_3(document)
        return parsed(cls, document)


def _upgrade_to_3(document: dict[str, Any]) -> None:
    """Change a document of format 1 or 2 in place. Fields that it merely lacks take their defaults."""
    training = document["training"]
    training["notes"] = [Message("text", {"text": text}) for text in training["notes"]]
    for finding in training["findings"]:
        finding["reason"] = Message("text", {"text": finding["reason"]})
    if not training.get("pools_rare_values") and training["rows"] >= MIN_ROWS_TO_POOL:
        profiles = {profile["column"]: profile for profile in document["profiles"]}
        document["has_rare_values"] = any(
            _has_rare_value(profiles.get(attribute["name"]))
            for attribute in document["tree"]["attributes"]
            if attribute["values"]
        )


def _has_rare_value(profile: dict[str, Any] | None) -> bool:
    """A categorical attribute lacks a profile only if it has thousands of values."""
    if profile is None:
        return True
    weights = zip(profile["bins"], profile["weights"], strict=True)
    return any(value is not None and weight < MIN_SHARING for value, weight in weights)


def save_model(db: Database, version: str, model: ChurnModel, decision: Decision | None = None) -> None:
    """Copy a version to the warehouse, so that reading it needs no registry. A later call adds its decision.

    A different model with the same version number, which must be from another registry, is replaced.
    """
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
        raise InputError("model_not_in_warehouse", version=version)
    return _parse_cached(records[0]["document"])


# Each step of a run loads the champion again, and parsing its members takes a while.
_parse_cached = lru_cache(maxsize=2)(ChurnModel.from_json)
