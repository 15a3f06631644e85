"""Like-for-like metrics on the versions' runs, and the registered model's page that presents them.

MLflow's Compare page shows a metric's last value without its step. So each month has its own names, such as
auc/2026-03, and a version that was not measured on that month has an empty cell in that row.
"""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import shorten
from urllib.parse import quote

from c45core.evaluation.comparison import Entry
from c45core.evaluation.metrics import METRICS

LOGGED = (*METRICS, "calibration_error", "test_rows")
# MLflow limits a tag's length. A month takes about 25 characters.
MONTHS_REMEMBERED = 100
VERSIONS_LISTED = 10
MAX_NOTE_LENGTH = 200

SUMMARY = "Each subscriber's chance of leaving. The version with the alias `champion` is in use."
HEADING = "**Compare and roll back**"
CLOSING = "_churn rewrites this section. Put your own notes above or below it._"
HOW_TO_COMPARE = (
    "Compare versions by the metrics that name a month, such as `auc/{month}`: those were measured on the "
    "same subscribers. Plain `auc` is from each version's own months, and can flatter an old one."
)
HOW_TO_ROLL_BACK = (
    "To roll back, move the alias `champion` to another version, or run `churn promote VERSION`. Then run "
    "`churn score`. The choice holds until the data or settings change and another model wins."
)


@dataclass(frozen=True)
class ComparedVersion:
    version: str
    run_id: str
    trained_on: str
    metrics: dict[str, float]  # those of its run
    note: str


def metric_name(metric: str, month: str) -> str:
    """An undated extract is named after its file, which may have characters that MLflow refuses."""
    return metric + "/" + re.sub(r"[^\w\-]", "_", month)[:200]


def comparison_metrics(entry: Entry | None, month: str) -> dict[str, float]:
    """Without an evaluation, each value is NaN, because MLflow cannot delete a metric."""
    evaluation = entry.evaluation if entry else None
    values = {**evaluation.metrics, "test_rows": evaluation.rows} if evaluation else {}
    return {metric_name(name, month): values.get(name, math.nan) for name in LOGGED}


def with_month(compared_on: dict[str, str], month: str, fingerprint: str | None) -> str:
    """Return the tag that says on which months a version was compared. None takes the month out."""
    months = {name: value for name, value in (compared_on | {month: fingerprint}).items() if value}
    return json.dumps(dict([*months.items()][-MONTHS_REMEMBERED:]), ensure_ascii=False)


def describe_model(
    before: str, experiment: str, month: str | None, versions: Sequence[ComparedVersion], realised: str | None
) -> str:
    """Return the model's description with a new guide in it. `realised` is the id of the realised series."""
    paragraphs = [HEADING, HOW_TO_COMPARE.format(month=metric_name("", month or "YYYY-MM")[1:])]
    if month and versions:
        runs, experiments = json.dumps([each.run_id for each in versions]), json.dumps([experiment])
        link = f"#/compare-runs?runs={quote(runs)}&experiments={quote(experiments)}"
        paragraphs += [
            f"On the test set of {_plain(month)} ([open in Compare]({link})):",
            "\n".join(_line(month, each) for each in versions),
        ]
    if realised:
        link = f"#/experiments/{experiment}/runs/{realised}"
        paragraphs.append(f"The run [realised by month]({link}) shows how good the issued scores were.")
    else:
        paragraphs.append(
            "Once a scored month's outcomes arrive, the run `realised by month` shows how it did."
        )
    guide = "\n\n".join([*paragraphs, HOW_TO_ROLL_BACK, CLOSING])
    above, _, rest = before.partition(HEADING)
    _, closing, below = rest.partition(CLOSING)
    # If a user removed the closing line, nothing tells where their text begins, so all of it stays.
    return "\n\n".join(filter(None, [above.strip(), guide, (below if closing else rest).strip()]))


def _line(month: str, compared: ComparedVersion) -> str:
    """This is an item of a list, because MLflow draws a table's cells with no space between them."""
    auc, lift, brier = (
        compared.metrics.get(metric_name(name, month), math.nan)
        for name in ("auc", "top_decile_lift", "brier")
    )
    metrics = "no metrics" if math.isnan(auc) else f"AUC {auc:.3f}, lift {lift:.1f}, Brier {brier:.3f}"
    about = f"Trained on {compared.trained_on}. {shorten(compared.note, MAX_NOTE_LENGTH, placeholder=' ...')}"
    return f"- **Version {compared.version}: {metrics}.** {_plain(about)}"


def _plain(text: str) -> str:
    """Keep the names of files and columns from being read as Markdown or HTML."""
    return re.sub(r"[\\*_\[\]<>|&~]", lambda match: f"&#{ord(match[0])};", " ".join(text.split()))
