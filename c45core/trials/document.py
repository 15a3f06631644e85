"""An uplift tree in a workspace: one JSON document that holds no ids and no rows."""

from dataclasses import dataclass, replace
from typing import Self, cast

from c45core.attributes.inputs import Inputs
from c45core.attributes.screening import Finding
from c45core.attributes.vocabulary import Vocabulary
from c45core.models.export import column_expression
from c45core.records import adapter
from c45core.tree.using.conditions import tested_attributes
from c45core.tree.using.dialects import dialect_named
from c45core.uplift.expressions import to_select
from c45core.uplift.figures import Study
from c45core.uplift.model import EffectTree
from c45core.warehouse.contract import DisplayName
from c45core.wording import Language


@dataclass(frozen=True)
class UpliftModel:
    source: str  # what it learnt from, as people would name it
    trials: tuple[str, ...]  # the stored trials among that
    fingerprint: str
    inputs: Inputs  # the attributes that the tree tests
    study: Study
    findings: tuple[Finding, ...]
    unbalanced: tuple[str, ...] = ()  # the attributes in which the groups differ beyond chance

    def spoken(self, language: Language = "en", names: dict[str, DisplayName] | None = None) -> EffectTree:
        """The tree, with its conditions worded as the workspace's are."""
        tree = self.study.tree
        return replace(tree, shape=Vocabulary(self.inputs, language, names).tree(tree.shape))

    def export_query(self, dialect: str, table: str, month: str | None) -> str:
        tree, spelling = self.study.tree, dialect_named(dialect)
        tested = [tree.shape.attributes[index] for index in tested_attributes(tree.shape)]
        expressions = {one.name: column_expression(self.inputs, one, spelling, month) for one in tested}
        heading = "-- It reads the table that `churn attributes` writes.\n" * bool(self.inputs.derived)
        heading += "-- It also reads churn_probability, from the scores file.\n" * (
            "churn_probability" in self.inputs.names
        )
        return heading + to_select(tree, dialect, table, expressions)

    def to_json(self) -> str:
        return adapter(UpliftModel).dump_json(self).decode()

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cast(Self, adapter(cls).validate_json(text))
