"""A cache of one result, for work that each of the pages' requests would otherwise repeat."""

from collections.abc import Callable
from typing import Generic, TypeVar

Result = TypeVar("Result")


class LastResult(Generic[Result]):
    def __init__(self) -> None:
        self._last: tuple[object, Result] | None = None

    def get(self, key: object, compute: Callable[[], Result]) -> Result:
        """Return the result for `key`, which must cover everything that the result depends on."""
        last = self._last  # Another thread may replace it meanwhile.
        if last is None or last[0] != key:
            last = self._last = key, compute()
        return last[1]
