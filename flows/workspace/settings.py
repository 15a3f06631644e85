# OLD module -> c45core.workspace.settings and flows.settings
from typing import Any

from c45core.outcomes.settings import LabelMeaning
from c45core.tree.model import Mode
from c45core.workspace.layers import Layer
from c45core.workspace.settings import Engine as Engine
from c45core.workspace.settings import Models as Models
from c45core.workspace.settings import Settings as Settings
from flows.settings import ReadingFlags as ReadingFlags


def flags_of(
    reading: ReadingFlags | None = None,
    mode: Mode | None = None,
    models: Models | None = None,
    min_votes: int | str | None = None,
    silent_months: int | None = None,
    trends: bool | None = None,
    eligible: str | None = None,
    horizon: int | None = None,
    label_means: LabelMeaning | None = None,
    **_: Any,
) -> Layer:
    """A flow's parameters in the shape of churn.yml."""
    data = (reading or ReadingFlags()).as_layer() | {"trends": trends, "eligible": eligible}
    return {
        "outcomes": {"silent_months": silent_months, "horizon": horizon, "label_means": label_means},
        "data": data,
        "training": {"mode": mode},
        "models": models,
        "campaign": {"min_votes": min_votes},
    }
