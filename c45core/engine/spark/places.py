"""A place on the cluster is a table's name or a Parquet path."""

import re

from c45core.errors import InputError


def is_path(place: str) -> bool:
    return "/" in place or place.lower().endswith(".parquet")


def check_place(place: str) -> None:
    if not is_path(place) and (
        not re.fullmatch(r"\w+(\.\w+){0,2}", place) or place.endswith((".csv", ".xlsx"))
    ):
        raise InputError(
            f"Spark needs a table's name such as crm.scores, or a Parquet path with a / in it, not '{place}'."
        )


def beside(place: str, name: str) -> str:
    """Add `name` as a suffix: crm.scores gives crm.scores_targets, scores.parquet scores_targets.parquet."""
    stem = place.rstrip("/").removesuffix(".parquet")
    return f"{stem}_{name}{place.rstrip('/').removeprefix(stem)}"
