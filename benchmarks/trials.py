"""Synthetic randomised campaigns whose true effects are known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit

from c45core.engine.database import Database
from c45core.tree.cases import Column
from c45core.uplift.cases import RandomisedCases

# Takes the subscribers and their risk, and returns how much each offer lowers their chance of leaving.
Shape = Callable[[pd.DataFrame, np.ndarray], dict[str, np.ndarray]]

SHAPES: dict[str, Shape] = {
    "no effect": lambda people, risk: {"data": 0 * risk},
    "three useless offers": lambda people, risk: dict.fromkeys(("call", "data", "discount"), 0 * risk),
    "the same for all": lambda people, risk: {"data": 0 * risk + 0.08},
    "follows the risk": lambda people, risk: {"data": 0.4 * risk},
    "one segment": lambda people, risk: {
        "data": 0.2 * ((people.plan == "prepaid") & (people.idle_days > 20))
    },
    "some are driven away": lambda people, risk: {"data": np.where(people.tenure > 40, -0.1, 0.1)},
    "a smooth slope": lambda people, risk: {"data": 0.2 * people.idle_days / 40},
    "an offer for each plan": lambda people, risk: {
        "data": 0.12 * (people.plan == "prepaid"),
        "discount": 0.12 * (people.plan != "prepaid"),
    },
}


@dataclass(frozen=True)
class Campaign:
    people: pd.DataFrame
    offer: np.ndarray  # "none" for a control
    left: np.ndarray
    risk: np.ndarray
    effects: pd.DataFrame

    def cases(self, db: Database, **columns: np.ndarray) -> RandomisedCases:
        """Return the campaign as uplift cases. `columns` replace defaults such as `weight` or `unit`."""
        rows = self.people.assign(
            offer=pd.Series(self.offer).where(self.offer != "none"),
            churned=self.left,
            weight=1.0,
            unit=self.people.index,
            snapshot="trial",
            risk=self.risk,
        )
        table = db.register(pa.Table.from_pandas(rows.assign(**columns), preserve_index=False))
        attributes = tuple(Column(name, name, kind.kind in "if") for name, kind in self.people.dtypes.items())
        return RandomisedCases(table, attributes, tuple(self.effects.columns))


def campaign(shape: str, rows: int, seed: int, control_share: float = 0.5) -> Campaign:
    random = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            "plan": random.choice(["prepaid", "contract", "family"], rows, p=[0.5, 0.3, 0.2]),
            "region": random.choice(list("ABCDEFGH"), rows),
            "idle_days": random.integers(0, 41, rows),
            "tenure": random.integers(1, 73, rows),
            "complaints": random.poisson(1, rows),
            "spend": np.where(random.random(rows) < 0.1, np.nan, random.lognormal(3, 0.5, rows).round(2)),
        }
    )
    risk = np.minimum(0.2 + 0.12 * people.complaints + 0.1 * (people.region < "C"), 0.85).to_numpy()
    effects = pd.DataFrame(SHAPES[shape](people, risk))
    arm = np.where(random.random(rows) < control_share, 0, random.integers(1, effects.shape[1] + 1, rows))
    fall = np.column_stack([np.zeros(rows), effects])[np.arange(rows), arm]
    offer = np.array(["none", *effects.columns])[arm]
    return Campaign(people, offer, random.random(rows) < risk - fall, risk, effects)


# Takes standard scores of the attributes and the log-odds of leaving, and returns the chance under the offer.
WIDE_SHAPES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "no effect": lambda scores, odds: expit(odds),
    "a few attributes change the odds": lambda scores, odds: expit(
        odds
        - 0.9 * np.tanh(scores[:, 0])
        + 0.7 * (scores[:, 7] > 0.5)
        - 0.5 * scores[:, 12] * (scores[:, 1] > 0)
    ),
    "many attributes change the odds": lambda scores, odds: expit(
        odds - 0.2 - 0.12 * scores[:, 10:30].sum(axis=1)
    ),
    "two small segments": lambda scores, odds: (
        expit(odds) * (1 - 0.6 * ((scores[:, 20] > 0.5) & (scores[:, 31] > 0)) - 0.5 * (scores[:, 44] < -1.2))
    ),
}
WIDE_ATTRIBUTES = 60


def wide_campaign(shape: str, rows: int, seed: int, control_share: float = 0.5) -> Campaign:
    """Return a trial of one offer with many attributes: correlated amounts, counts and categories."""
    random = np.random.default_rng(seed)
    shared = np.tile(random.normal(size=(rows, 10)), WIDE_ATTRIBUTES // 10)
    scores = 0.6 * shared + 0.8 * random.normal(size=shared.shape)
    people = pd.DataFrame(np.exp(scores).round(2)).add_prefix("x")
    people.iloc[:, 1::4] = np.floor(people.iloc[:, 1::4])
    people = people.assign(
        **{
            name: pd.cut(scores[:, int(name[1:])], [-9, -1, 0, 0.5, 1, 9], labels=list("CAEBD")).astype(str)
            for name in ("x7", "x31", "x55")
        },
        x2=people.x2.mask(random.random(rows) < 0.2),
    )
    odds = (
        -1.8
        + 0.9 * scores[:, 1]
        + 0.6 * np.abs(scores[:, 2])
        - 0.7 * (scores[:, 3] > 0)
        + 0.15 * scores[:, 4:10].sum(axis=1)
    )
    risk, treated_risk = expit(odds), WIDE_SHAPES[shape](scores, odds)
    is_control = random.random(rows) < control_share
    left = random.random(rows) < np.where(is_control, risk, treated_risk)
    effects = pd.DataFrame({"data": risk - treated_risk})
    return Campaign(people, np.where(is_control, "none", "data"), left, risk, effects)
