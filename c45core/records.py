"""What stored records share: their fingerprints and times, and the way back from plain data."""

import hashlib
import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter

Parsed = TypeVar("Parsed")

adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def digest(*parts: object) -> str:
    """A short fingerprint of plain JSON data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None, microsecond=0)


def parsed(kind: type[Parsed], data: object) -> Parsed:
    """Return plain data as the dataclass, or the list of them, that it was stored from."""
    return cast(Parsed, adapter(kind).validate_python(data))
