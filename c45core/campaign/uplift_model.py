"""An uplift model as a workspace stores it: one JSON document that holds no ids and no rows.

The document is kept in the warehouse, so that reading it needs no MLflow.
"""

from dataclasses import dataclass, replace

from c45core.attributes.inputs import Inputs
from c45core.attributes.screening import Finding
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.database import Database
from c45core.models.export import exported_inputs
from c45core.records import adapter
from c45core.uplift.model import EffectTree, UpliftEvaluation
from c45core.uplift.predict import to_select
from c45core.warehouse.contract import DisplayName
from c45core.wording import Language


@dataclass(frozen=True)
class UpliftModel:
    source: str  # the training data, as a user would name it, such as "trial spring"
    trials: tuple[str, ...]  # the stored trials among the training data
    fingerprint: str
    inputs: Inputs  # the attributes that the tree tests
    study: UpliftEvaluation  # the tree, the blend, and its test against risk; `study` is the stored key
    findings: tuple[Finding, ...]
    unbalanced: tuple[str, ...] = ()  # the attributes in which the groups differ significantly

    def worded_tree(
        self, language: Language = "en", names: dict[str, DisplayName] | None = None
    ) -> EffectTree:
        """Return the tree, with its conditions worded in the workspace's language and display names."""
        tree = self.study.tree
        return replace(tree, shape=Vocabulary(self.inputs, language, names).tree(tree.shape))

    def export_query(self, dialect: str, table: str, month: str | None) -> str:
        """Return SQL that adds each offer's effect to a table in the user's own database."""
        tree = self.study.tree
        table, expressions = exported_inputs(self.inputs, tree.shape.attributes, dialect, table, month)
        heading = "-- It reads the table that `churn attributes` writes.\n" if self.inputs.derived else ""
        if "churn_probability" in self.inputs.names:
            heading += "-- It also reads churn_probability, from the scores file.\n"
        return heading + to_select(tree, dialect, table, expressions)

    def to_json(self) -> str:
        return adapter(UpliftModel).dump_json(self).decode()


def save_uplift(db: Database, model: UpliftModel) -> None:
    """Store the model as the newest, in place of any earlier model from the same source."""
    position = 1 + max((row["position"] for row in db.local.records("uplift_models")), default=0)
    record = {"position": position, "document": model.to_json()}
    db.local.store_records("uplift_models", {"source": model.source}, [record])


def newest_uplift(db: Database, source: str | None = None) -> UpliftModel | None:
    key = {} if source is None else {"source": source}
    records = db.local.records("uplift_models", order="position desc", **key)
    return adapter(UpliftModel).validate_json(records[0]["document"]) if records else None
