"""Spark as the engine. This module holds what a request is checked against, and needs no PySpark."""

import re

from c45core.engine.database import Capabilities
from c45core.errors import InputError

SPARK_CAPABILITIES = Capabilities(
    lacks=("other_sources", "derived_attributes", "custom_models", "analyses", "delivery"),
    scorecard=False,
    store_events=False,
    fast_unnest=False,
)


def is_path(place: str) -> bool:
    """A place on the cluster is either a Parquet path or a table's name."""
    return "/" in place or place.lower().endswith(".parquet")


def check_place(place: str) -> None:
    if not is_path(place) and (
        not re.fullmatch(r"\w+(\.\w+){0,2}", place) or place.endswith((".csv", ".xlsx"))
    ):
        raise InputError("spark_place_invalid", place=place)


def beside(place: str, name: str) -> str:
    """Add `name` as a suffix: crm.scores gives crm.scores_targets, scores.parquet scores_targets.parquet."""
    stem = place.rstrip("/").removesuffix(".parquet")
    return f"{stem}_{name}{place.rstrip('/').removeprefix(stem)}"
