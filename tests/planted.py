"""Subscribers whose risk has known causes, and models trained on them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from scipy.special import expit

from c45core.models.ensemble_training import ensemble_in_training
from c45core.models.settings import CompanionSettings
from c45core.tree.cases import Cases, Column
from c45core.tree.model import Attribute, Node, Partition, Tree

# Names that LightGBM refuses or rewrites when they are its feature names.
PLAN, TENURE, COMPLAINTS, NOISE = '套餐 "plan"', "tenure: {months}", "complaints [n]", "noise, mostly"
COLUMNS = (
    Column(PLAN, "a", is_numeric=False),
    Column(TENURE, "b", is_numeric=True),
    Column(COMPLAINTS, "c", is_numeric=True),
    Column(NOISE, "d", is_numeric=True),
)
CASES = Cases("cases", COLUMNS, (0, 1), "label", held_out="held_out")

# A tree that knows the plan and nothing else.
PLAN_TREE = Tree(
    "ranking",
    (Attribute(PLAN, ("月付", "yearly")),),
    (0, 1),
    (
        Node((850, 150), (0.85, 0.15), split=Partition(0, ((0,), (1,))), children=(1, 2)),
        Node((390, 110), (0.78, 0.22), share=0.5),
        Node((460, 40), (0.92, 0.08), share=0.5),
    ),
)


def subscribers(count, seed=0, base=-3.0):
    random = np.random.default_rng(seed)
    is_monthly = random.random(count) < 0.5
    tenure = random.integers(1, 61, count).astype(float)
    complaints = random.poisson(0.5, count).astype(float)
    lacks_tenure = random.random(count) < 0.05
    risk = expit(base + 1.2 * is_monthly + 1.5 * ((tenure <= 6) | lacks_tenure) + 0.9 * complaints)
    return pa.table(
        {
            "snapshot": ["2026-01"] * count,
            "id": [f"{number:06}" for number in range(count)],
            "a": np.where(is_monthly, "月付", "yearly"),
            "b": pa.array(tenure, mask=lacks_tenure),
            "c": complaints,
            "d": random.normal(size=count),
            "p_c45": np.where(is_monthly, 0.22, 0.08),
            "risk": risk,
            "label": (random.random(count) < risk).astype(np.int8),
            "held_out": random.random(count) < 0.2,
        }
    )


def ensemble_of(db, rows, cases=CASES, custom=None, **settings):
    cases = replace(cases, table=db.register(rows))
    with ensemble_in_training(
        db, cases, CompanionSettings(**settings), ("snapshot", "id"), custom
    ) as blend_with:
        return blend_with(PLAN_TREE)
