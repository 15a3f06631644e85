"""A synthetic base of subscribers who leave by disappearing. An offer keeps some of those who get it."""

import numpy as np
import pandas as pd

MONTHS = ("2026-01", "2026-02", "2026-03", "2026-04")
CAMPAIGN = """
data: {household: payer, value: fee}
training: {min_cases: 400}
campaign:
  size: 0.3
  control_share: 0.3
  budget_by: region
  include: [fee]
  value_months: 6
  contact_cost: 1
  do_not_contact: opted-out.csv
  offers: {discount: {cost: 10}, upgrade: {cost: 5}}
scores_format: parquet
"""


def first_month(rows=3000):
    return _with_usage(_joiners(0, rows), 0)


def next_month(base, number, saved=()):
    random = np.random.default_rng([1, number])
    risk = np.where(base["usage"] < 2, np.where(base["plan"] == "monthly", 0.6, 0.25), 0.03)
    stayers = base[random.random(len(base)) > risk * np.where(base["id"].isin(saved), 0.2, 1)]
    return _with_usage(pd.concat([stayers, _joiners(10_000 * number, len(base) - len(stayers))]), number)


def _joiners(first, rows):
    random, numbers = np.random.default_rng([2, first]), np.arange(first, first + rows)
    return pd.DataFrame(
        {
            "id": [f"QZXJ{number:06d}" for number in numbers],
            "payer": [f"H{number * 3 // 4:06d}" for number in numbers],
            "plan": random.choice(["monthly", "yearly"], rows),
            "region": random.choice(["north", "south"], rows),
            "fee": random.integers(10, 60, rows),
        }
    )


def _with_usage(base, number):
    usage = np.random.default_rng([3, number]).lognormal(1, 1, len(base)).round(2)
    return base.assign(usage=usage, month=MONTHS[number]).reset_index(drop=True)
