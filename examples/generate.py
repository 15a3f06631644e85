"""Write the synthetic files of the README and the tutorial: `python examples/generate.py`."""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent
random = np.random.default_rng(0)


def new_subscribers(first: int, count: int, max_tenure: int) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "customer_id": [f"C{number:04d}" for number in range(first, first + count)],
            "contract": random.choice(["monthly", "yearly"], count, p=[0.6, 0.4]),
            "tenure": random.integers(1, max_tenure + 1, count),
            "monthly_fee": random.choice([19, 29, 39, 59], count),
        }
    )


def with_usage(subscribers: pd.DataFrame) -> pd.DataFrame:
    count = len(subscribers)
    return subscribers.assign(
        data_gb=random.gamma(3, 3, count).round(1),
        complaints=random.poisson(0.5, count),
        days_overdue=np.where(random.random(count) < 0.12, random.integers(1, 60, count), 0),
    )


def who_leaves(month: pd.DataFrame) -> pd.Series:
    """Complaints, debt, little use and a new monthly contract raise the risk. Contacts change nothing."""
    is_monthly = month.contract == "monthly"
    log_odds = (
        -4.6
        + np.where(is_monthly, np.where(month.tenure <= 12, 2.4, 1.0), 0)
        + 0.9 * month.complaints
        + 0.06 * month.days_overdue
        + np.where(month.data_gb < 3, 1.5, 0)
    )
    return random.random(len(month)) < 1 / (1 + np.exp(-log_odds))


def next_month(month: pd.DataFrame, left: pd.Series, first_id: int) -> pd.DataFrame:
    stayers = month[~left].assign(tenure=month.tenure + 1)
    return with_usage(pd.concat([stayers, new_subscribers(first_id, 250, 1)], ignore_index=True))


january = with_usage(new_subscribers(1, 3000, 60))
left = who_leaves(january)
january.assign(left=np.where(left, "yes", "no")).to_csv(FOLDER / "2026-01.csv", index=False)

february = next_month(january, left, 3001)
february.to_csv(FOLDER / "2026-02.csv", index=False)
left = who_leaves(february)
february.loc[left, ["customer_id"]].to_csv(FOLDER / "leavers-2026-02.csv", index=False)

next_month(february, left, 3251).to_csv(FOLDER / "2026-03.csv", index=False)
