"""The model as data: one JSON document that holds no ids and no rows."""

import json
from contextlib import closing
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Self

from c45core.attributes.screening import Finding
from c45core.data.contract import ColumnType, Contract
from c45core.data.snapshots import Snapshot
from c45core.engine.duck import Database, connect
from c45core.errors import InputError
from c45core.evaluation.agreement import VoteLevel, VotePrecision
from c45core.evaluation.metrics import Evaluation
from c45core.evaluation.profiles import Profile
from c45core.tree.growing.gain_table import AttributeGain
from c45core.tree.model import Tree
from c45core.tree.using.conditions import tested_attributes
from c45core.tree.using.phrasing import Language
from c45core.tree.using.rules import Rule, list_rules

if TYPE_CHECKING:
    import pandas as pd

    from c45core.models.companions import Companions

FORMAT_VERSION = 1


@dataclass(frozen=True)
class TrainedMonth:
    """A snapshot and its outcomes, as they were when a model learnt from them."""

    name: str
    month: str | None
    snapshot_fingerprint: str
    outcome_fingerprint: str

    def is_of(self, snapshot: Snapshot) -> bool:
        """A corrected month still holds the same people. An undated file is known by its content."""
        if self.month and snapshot.month:
            return self.month == snapshot.month
        return self.snapshot_fingerprint == snapshot.fingerprint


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

    @property
    def months(self) -> tuple[str, ...]:
        return tuple(source.name for source in self.sources)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        nested: dict[str, Any] = {
            "sources": tuple(TrainedMonth(**source) for source in data["sources"]),
            "findings": tuple(Finding(**finding) for finding in data["findings"]),
            "notes": tuple(data["notes"]),
            "gains": tuple(AttributeGain(**gain) for gain in data["gains"]),
        }
        return cls(**data | nested)


@dataclass(frozen=True)
class ChurnModel:
    tree: Tree
    contract: Contract
    training: Training
    companions: "Companions | None" = None
    # What was measured on the test subscribers: figures by member, cases and churners by rule, and votes.
    held_out: dict[str, Evaluation] = field(default_factory=dict)
    rule_counts: dict[int, tuple[float, float]] | None = None
    votes: VotePrecision | None = None
    profiles: tuple[Profile, ...] = ()  # what drift is measured against

    @property
    def evaluation(self) -> Evaluation | None:
        """The held-out figures of `churn_probability`."""
        return self.held_out.get("blend" if self.companions else "c45")

    @property
    def needed_columns(self) -> dict[str, ColumnType]:
        """The columns without which it cannot score."""
        needed = {self.tree.attributes[index].name for index in tested_attributes(self.tree)}
        needed.update(self.companions.attributes if self.companions else ())
        return {name: kind for name, kind in self.contract.columns.items() if name in needed}

    def rules(self, language: Language = "en") -> list[Rule]:
        """The tree's rules, counted on the test subscribers if any were held out."""
        return list_rules(self.tree, self.rule_counts, language=language)

    def predict(self, frame: "pd.DataFrame", month: str | None = None) -> "pd.DataFrame":
        """Score a frame with the extract's own columns, by the same SQL as a stored month."""
        from c45core.attributes.inputs import frame_view
        from c45core.models.predictor import keep_scores, score_columns

        with closing(connect()) as connection:
            db = Database(connection)
            frame_view(db, "subscribers", frame, self.contract, list(self.needed_columns), month=month)
            keep_scores(db, self, "subscribers", ["position"], "scored")
            scores = db.fetch(
                "campaign/columns_of", table="scored", columns=["position", *score_columns(self)]
            )
        return scores.sort_by("position").drop_columns("position").to_pandas().set_axis(frame.index)

    def to_json(self) -> str:
        document = {
            "format_version": FORMAT_VERSION,
            "contract": self.contract.model_dump(mode="json"),
            "training": asdict(self.training),
            "tree": self.tree.to_dict(),
            "companions": self.companions and self.companions.to_dict(),
            "held_out": {member: asdict(evaluation) for member, evaluation in self.held_out.items()},
            "rule_counts": self.rule_counts,
            "votes": self.votes and asdict(self.votes),
            "profiles": [asdict(profile) for profile in self.profiles],
        }
        return json.dumps(document, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        document = json.loads(text)
        if document["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"The model has format {document['format_version']}, and this release reads up to format "
                f"{FORMAT_VERSION}. Upgrade c45churn."
            )
        companions = None
        if document["companions"]:
            from c45core.models.companions import Companions  # SciPy is slow to import

            companions = Companions.from_dict(document["companions"])
        counts, votes = document["rule_counts"], document["votes"]
        return cls(
            Tree.from_dict(document["tree"]),
            Contract(**document["contract"]),
            Training.from_dict(document["training"]),
            companions,
            {member: Evaluation.from_dict(figures) for member, figures in document["held_out"].items()},
            counts and {int(rule_id): (cases, churners) for rule_id, (cases, churners) in counts.items()},
            votes and VotePrecision(votes["share"], tuple(VoteLevel(**level) for level in votes["levels"])),
            tuple(Profile(**profile) for profile in document["profiles"]),
        )
