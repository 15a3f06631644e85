"""Three synthetic months with untidy cells. The last is not labelled yet."""

import numpy as np
import pandas as pd

MONTHS = ("2026-01", "2026-02", "2026-03")


def history(rows=1500):
    random = np.random.default_rng(0)
    months = []
    for month in MONTHS:
        plan = random.choice(["畅享", "Kid's", "a\\b ${x}"], rows)
        usage = random.lognormal(1, 1, rows).round(3)
        risk = np.where(usage > 3, np.where(plan == "畅享", 0.8, 0.3), 0.05)
        left = np.where(random.random(rows) < risk, "是", "否")
        frame = pd.DataFrame(
            {
                "套餐": np.where(random.random(rows) < 0.1, np.char.add(plan, "\u3000"), plan),
                "用量.GB": usage,
                "fee": [f"¥{fee:,}.50" for fee in random.integers(5, 3000, rows)],
                "joined": (
                    pd.Timestamp("2025-12-31") - pd.to_timedelta(random.integers(0, 900, rows), "D")
                ).date,
            }
        )
        frame = frame.mask(random.random(frame.shape) < 0.1)
        months.append(
            frame.assign(
                用户=[f"{number:06d}" for number in range(rows)],
                账期=int(month.replace("-", "")),
                country="CN",
                离网=None if month == MONTHS[-1] else left,
            )
        )
    return pd.concat(months, ignore_index=True)
