"""Wording pydantic's complaints about a setting. The value is never quoted, since it may be a secret."""

import difflib
import re
from collections.abc import Mapping
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from c45core.errors import InputError
from c45core.wording import Message

# One entry of `ValidationError.errors()`.
Problem = Mapping[str, Any]

# The sentence for each of pydantic's error types. Its values are the problem's context, such as `ge`.
REMEDIES = {
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "invalid_needs_integer"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "invalid_needs_number"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "invalid_needs_boolean"),
    **dict.fromkeys(("string_type", "path_type"), "invalid_needs_text"),
    **dict.fromkeys(("dict_type", "model_type"), "invalid_needs_section"),
    **dict.fromkeys(("tuple_type", "too_long", "missing"), "invalid_needs_pair"),
    "list_type": "invalid_needs_list",
    "greater_than": "invalid_needs_above",
    "greater_than_equal": "invalid_needs_at_least",
    "less_than_equal": "invalid_needs_at_most",
    "string_too_short": "invalid_empty_text",
    "string_too_long": "invalid_long_text",
}
# The settings that must match a pattern, each with a sentence that gives an example.
PATTERN_REMEDIES = {
    "memory_limit": "invalid_memory_limit",
    "model_name": "invalid_model_name",
    "notify": "invalid_notify",
    "table": "invalid_table_name",
}


def explain_problem(settings: type[BaseModel], keys: list[str], problem: Problem) -> Message:
    """Say what is wrong at `keys` in a file or in the environment, and how to correct it."""
    path = ".".join(keys)
    if not keys:  # The rule concerns several sections, and its sentence names them.
        return remedy_for(problem)
    if problem["type"] == "missing" and isinstance(key := problem["loc"][-1], str):
        return Message("invalid_missing_key", {"path": path, "name": key})
    if problem["type"] != "extra_forbidden":
        return Message("invalid_setting", {"path": path, "remedy": remedy_for(problem)})
    known = list(_section(settings, keys[:-1]).model_fields)
    if nearest := difflib.get_close_matches(keys[-1], known, n=1):
        return Message("invalid_misspelt_key", {"path": path, "nearest": nearest[0]})
    return Message("invalid_unknown_key", {"path": path, "known": ", ".join(known)})


def remedy_for(problem: Problem) -> Message:
    """Say what a refused value should be."""
    kind, context = problem["type"], problem.get("ctx", {})
    if isinstance(error := context.get("error"), InputError):
        return error.message
    if problem["input"] is None:
        return Message("invalid_no_value")
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"])
        return Message("invalid_needs_choice", {"choices": ", ".join(f"`{choice}`" for choice in choices)})
    if kind == "string_pattern_mismatch":
        return Message(PATTERN_REMEDIES[problem["loc"][-1]])
    if kind in REMEDIES:
        return Message(REMEDIES[kind], context)
    return Message("invalid_other", {"text": problem["msg"].removeprefix("Value error, ").rstrip(".")})


def _section(kind: Any, keys: list[str]) -> type[BaseModel]:
    """Return the section at `keys`, which may pass through a user's own name, such as an offer's."""
    for key in keys:
        kind = get_args(kind)[1] if get_origin(kind) is dict else kind.model_fields[key].annotation
        if type(None) in get_args(kind):
            kind = get_args(kind)[0]
    section: type[BaseModel] = kind
    return section
