"""Synthetic subscribers whose true chance of leaving is known, as monthly extracts."""

import numpy as np
import pandas as pd

from c45core.lifetime.history import History, month_name, month_number
from c45core.outcomes.settings import Period

START = month_number("2024-01")


def history_of(store):
    return History.read(store.db, Period.of(store.outcome_settings))


def people(count, months, seed=0, shock=0.0):
    """Return when each joined and left, in months from START. Yearly plans end mostly at a renewal.

    `gone` is the first month at whose end they are absent. `shock` moves each month's churn for everybody.
    """
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": [f"s{number}" for number in range(count)],
            "joined": random.integers(-24, months, count),
            "yearly": random.integers(0, 2, count),
            "calls": random.poisson(1, count),
            "fee": random.choice([10.0, 25.5], count),
        }
    )
    gone = np.full(count, 999)
    for month in range(months + 12, -24, -1):
        age = month - frame.joined
        hazard = np.where(frame.yearly, np.where(age % 12 == 0, 0.25, 0.005), 0.04) * 1.3**frame.calls
        leaves = random.random(count) < hazard * np.exp(random.normal(0, shock))
        gone = np.where(leaves & (age > 0), month, gone)
    return frame.assign(gone=gone)


def extracts(everybody, months):
    """Return the rows of all these months, with the column `month`."""
    rows = [
        everybody.query("joined <= @month < gone").assign(
            month=month_name(START + month), tenure=lambda rows, month=month: month - rows.joined
        )
        for month in months
    ]
    return pd.concat(rows).drop(columns=["joined", "gone"])
