"""Which attributes are about the same thing, and so give one reason between them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from c45core.attributes.derived import WINDOWS, Derived, Summary

# A reason that no attribute holds: the subscriber is in no earlier month.
JOINED = "joined_this_month"
# These two are made from a table of subscriptions.
RENEWAL, TERM = "days_to_renewal", "term_days"

# The plainest form comes first. An extract's own column comes before all of them.
PLAINEST_FIRST: tuple[Summary, ...] = (
    "days_since_last", "overdue", "events", "active_days", "last", "sum", "mean", "ratio", "change", "rate",
    "months_since_change", "usual_gap", "days_since_first", "frequency",
)  # fmt: skip

# A log and one of its columns. Either may be None.
Topic = tuple[str | None, str | None]


@dataclass(frozen=True)
class Topics:
    """A topic is a column with its trends, the events of a log, or one column of a log over all windows."""

    derivable: Sequence[Derived]
    available: Collection[str]  # the attributes that the month has
    is_from_subscriptions: bool = False

    @cached_property
    def derived(self) -> dict[str, Derived]:
        return {derived.name: derived for derived in self.derivable}

    def of(self, name: str) -> Topic:
        if derived := self.derived.get(name):
            return derived.log, derived.column
        return None, RENEWAL if self.is_from_subscriptions and name == TERM else name

    def with_plainer(self, names: Sequence[str]) -> list[str]:
        """Return the attributes and their plainer relatives, plainest first."""
        found = list(names)
        for derived in filter(None, map(self.derived.get, names)):
            if derived.log:
                counts = (Derived("events", derived.log, window=window) for window in WINDOWS)
                found += self._named(Derived("days_since_last", derived.log), *counts)
            elif derived.column in self.available:
                found.append(derived.column or "")
        return sorted(dict.fromkeys(found), key=self._plainness)

    def quoted(self, name: str) -> list[str]:
        """Return the other attributes whose values a reason about this one needs."""
        derived = self.derived.get(name)
        if derived is None:
            return [TERM] if self.is_renewal(name) and TERM in self.available else []
        if derived.summary in ("ratio", "change"):
            return [derived.column or ""]
        if derived.summary in ("days_since_last", "overdue", "usual_gap"):
            return self._named(Derived("days_since_last", derived.log), Derived("usual_gap", derived.log))
        return []

    def is_renewal(self, name: str) -> bool:
        return self.is_from_subscriptions and name == RENEWAL

    def needs_history(self, name: str) -> bool:
        """Whether a newcomer's value of the attribute says little more than that they are new."""
        derived = self.derived.get(name)
        return bool(
            derived and not derived.is_of_the_month and derived.summary not in ("days_since_last", "last")
        )

    def silence(self, name: str) -> tuple[str, int] | None:
        """Return the attribute of the days since the log's last event, and this attribute's window in days.

        After a silence that long, this attribute says nothing more than that one does.
        """
        derived = self.derived.get(name)
        if not (derived and derived.log and derived.window):
            return None
        last = self._named(Derived("days_since_last", derived.log))
        is_plain_count = derived.summary == "events" and derived.by is None
        return (last[0], 30 * derived.window) if last and not is_plain_count else None

    @cached_property
    def _names(self) -> dict[Derived, str]:
        return {each.unsuffixed: each.name for each in self.derivable if each.name in self.available}

    def _named(self, *wanted: Derived) -> list[str]:
        return [self._names[each] for each in wanted if each in self._names]

    def _plainness(self, name: str) -> tuple[int, bool, int]:
        if derived := self.derived.get(name):
            return PLAINEST_FIRST.index(derived.summary), derived.by is not None, derived.window or 0
        return -2 if self.is_renewal(name) else -1, False, 0
