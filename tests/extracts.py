"""Small synthetic extracts, whose ids are easy to search for."""

import numpy as np
import pandas as pd

ID_PREFIX = "QZXJ"
DESCRIPTION = ("--id", "subscriber", "--label", "left")


def write_extract(path, *, rows=1500, seed=0, labelled=True):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "subscriber": [f"{ID_PREFIX}{number:06d}" for number in range(rows)],
            "contract": random.choice(["monthly", "yearly"], rows),
            "complaints": random.poisson(1, rows),
            "fee": random.uniform(10, 90, rows).round(2),
        }
    )
    if labelled:
        risk = 0.03 + 0.3 * (frame["contract"] == "monthly") + 0.3 * (frame["complaints"] > 1)
        frame["left"] = np.where(random.random(rows) < risk, "Yes", "No")
    path.parent.mkdir(parents=True, exist_ok=True)
    frame.to_csv(path, index=False)
    return path
