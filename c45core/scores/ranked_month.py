"""What a target list is made from: a month's scores, and the models that gave them."""

from dataclasses import dataclass

from c45core.campaign.settings import MODELS
from c45core.models.companions import Companions
from c45core.tree.cases import Column
from c45core.tree.model import Tree


@dataclass(frozen=True)
class ScoredMonth:
    """`table` has subscriber_id, churn_probability, rule, each model's p_<model> and the columns' sources."""

    month: str  # the snapshot's name
    table: str
    columns: tuple[Column, ...]
    tree: Tree
    companions: Companions | None
    model_version: str
    id_name: str
    dates: frozenset[str] = frozenset()  # the attributes that are counted in days before the month's end

    @property
    def models(self) -> tuple[str, ...]:
        return MODELS if self.companions else MODELS[:1]
