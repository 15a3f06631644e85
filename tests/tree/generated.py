"""Seeded tables, in families that reach the rules of C4.5 which Weka's example files miss."""

import numpy as np
import pandas as pd

FAMILIES = ["small", "missing", "large", "many_valued", "all_many_valued", "huge_values", "ties", "crowded"]
# Later seeds give tables that are each built for one rule.
MIXED_SEEDS = 104


def generated_table(seed):
    """Return a frame and its labels. Some labels are missing, and some declared values never occur."""
    rng = np.random.default_rng(seed)
    if seed >= MIXED_SEEDS:
        frame, codes = [_rare_tail, _balanced, _scattered][seed % 3](rng)
        return frame, pd.Series(codes).map("c{}".format).astype("category")
    family = FAMILIES[seed % len(FAMILIES)]
    low, high = {"large": (2000, 2600), "ties": (12, 60), "all_many_valued": (20, 50)}.get(family, (30, 250))
    rows = int(rng.integers(low, high))
    missing = {"missing": 0.35, "ties": 0.1}.get(family, rng.choice([0, 0.1]))
    columns, risk = {}, np.zeros(rows)
    for index in range(int(rng.integers(2, 6))):
        is_many = family == "all_many_valued" or (family == "many_valued" and index == 0)
        if is_many or (rng.random() < 0.4 and family not in ("huge_values", "crowded")):
            declared = int(0.3 * rows) + int(rng.integers(0, 3)) if is_many else int(rng.integers(2, 6))
            declared += family == "all_many_valued"
            codes = rng.integers(0, rng.integers(2, min(declared, 12) + 1), rows)
            risk += rng.normal(size=declared)[codes]
            column = pd.Categorical.from_codes(codes, [f"v{code}" for code in rng.permutation(declared)])
        else:
            steps = rng.integers(0, 4 if family == "ties" else rng.choice([8, 40, 500]), rows)
            risk += np.sin(steps / (steps.max() + 1) * rng.uniform(2, 9)) * rng.uniform(0.5, 2)
            # Neighbouring doubles near 2**40 have no midpoint; steps of 4e-6 are too close to cut between.
            column = {"huge_values": 2.0**40 + steps * 2.0**-12, "crowded": steps * 4e-6}.get(
                family, steps / 8 - 3
            )
        columns[f"a{index}"] = pd.Series(column).mask(rng.random(rows) < missing)
    count_classes = int(rng.integers(2, 6))
    noisy = risk + rng.normal(0, rng.uniform(0.2, 1.2), rows)
    codes = np.searchsorted(np.quantile(noisy, np.sort(rng.uniform(0.15, 0.85, count_classes - 1))), noisy)
    codes[rng.random(rows) < rng.choice([0, 0.05])] = -1
    classes = [f"c{code}" for code in rng.permutation(count_classes + int(rng.random() < 0.3))]
    return pd.DataFrame(columns), pd.Series(pd.Categorical.from_codes(codes, classes))


def _rare_tail(rng):
    """The best cut leaves a side that only the cap of 25 on the smallest side allows."""
    values = rng.permutation(2400)
    return pd.DataFrame({"a0": values / 4}), np.where(
        values < rng.integers(26, 60), 1, rng.random(2400) < 0.05
    ) + 0


def _balanced(rng):
    """Every combination is as frequent as every other, so branches tie for the heaviest."""
    bits = (np.arange(32)[:, None] >> np.arange(4)) & 1
    frame = pd.DataFrame(np.where(bits, "on", "off")).add_prefix("a").astype("category")
    return frame, ((bits[:, 1] ^ bits[:, 2]) + rng.normal(0, 0.5, 32) > 0.5) + 0


def _scattered(rng):
    """Many classes and many missing values leave less than half a case in a leaf's majority."""
    codes = rng.integers(0, 5, (60, 3))
    frame = pd.DataFrame(codes).map("v{}".format).add_prefix("a").mask(rng.random(codes.shape) < 0.5)
    return frame.astype("category"), (codes[:, 0] + codes[:, 1] * 2 + rng.integers(0, 3, 60)) % 12


def unseen_rows(frame, seed):
    """Return new mixtures of a frame's values, some missing and some changed very slightly."""
    rng = np.random.default_rng(seed)
    columns = {}
    for name, column in frame.items():
        if column.dtype == "category":
            drawn = pd.Series(rng.choice(column.cat.categories, 60), dtype=column.dtype)
        else:
            drawn = pd.Series(rng.choice(column, 60) + rng.choice([0, 5e-7, 0.01], 60))
        columns[name] = drawn.mask(rng.random(60) < 0.2)
    return pd.DataFrame(columns)
