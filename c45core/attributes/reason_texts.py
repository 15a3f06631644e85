"""The wording of one subscriber's value as a reason, in a form that an agent could say on a call."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from c45core.attributes.derived import Derived
from c45core.attributes.topics import JOINED, TERM, Topics
from c45core.attributes.vocabulary import Vocabulary
from c45core.reading.months import month_end
from c45core.tree.using.phrasing import DAYS_IN_YEAR, rounded, word_day, word_duration, word_value
from c45core.wording import say

# A smaller rise or fall, as a share of the earlier value, is not worth a mention.
MIN_MOVE = 0.1
MIN_QUIET_DAYS = 3
NAMED_TERMS = {1: "term_monthly", 3: "term_quarterly", 12: "term_yearly"}


@dataclass(frozen=True)
class ReasonTexts:
    vocabulary: Vocabulary
    topics: Topics
    month: str

    def can_word(self, name: str, rows: pa.Table, sides: np.ndarray) -> np.ndarray:
        """Return the rows whose value makes a sensible sentence. `sides` is -1 if low and 1 if high."""
        derived = self.topics.derived.get(name)
        if name == JOINED:
            return np.asarray(rows[name].to_numpy())
        if derived is None:
            return np.ones(rows.num_rows, dtype=bool)
        values = rows[name].to_numpy()
        match derived.summary:
            case "ratio" | "rate":
                return np.asarray((values - 1) * sides >= MIN_MOVE)
            case "change":
                earlier = rows[derived.column].to_numpy() - values
                return np.asarray(values * sides > MIN_MOVE * np.abs(earlier))
            case "days_since_last":
                return np.asarray(np.isnan(values) | ((sides > 0) & (values >= MIN_QUIET_DAYS)))
            case "overdue":
                quiet_days = rows[self.topics.quoted(name)[0]].to_numpy()
                return np.asarray((values > 1) & (sides > 0) & (quiet_days >= MIN_QUIET_DAYS))
            case "months_since_change":
                return np.asarray(~np.isnan(values))
        return np.ones(rows.num_rows, dtype=bool)

    def writer(self, name: str) -> Callable[..., str]:
        """Return a function of a value, the typical value to set beside it, and the quoted values."""
        derived, label = self.topics.derived.get(name), self.vocabulary.label(name)
        plain = partial(self._plain, label, self.vocabulary.unit(name), derived is not None)
        if name == JOINED:
            return lambda *_: label
        if derived and derived.summary in ("ratio", "change"):
            column = derived.column or ""
            return partial(self._trend, derived, self.vocabulary.label(column), self.vocabulary.unit(column))
        if derived:
            return partial(self._summary, derived, self.vocabulary.parts(derived), plain)
        if self.topics.is_renewal(name):
            return partial(self._renewal, plain)
        if self.topics.is_from_subscriptions and name == TERM:
            return lambda days, typical: plain(days, typical) if days is None else self._plan(days)
        return partial(self._date, label) if self.vocabulary.is_date(name) else plain

    def subject(self, name: str) -> str:
        """Return the attribute that a reason is filed under. That of a trend is its column."""
        derived = self.topics.derived.get(name)
        return derived.column or name if derived and derived.log is None else name

    def has_direction(self, name: str) -> bool:
        """Whether "high", "low" or a value, said of the attribute's subject, would describe the reason."""
        derived = self.topics.derived.get(name)
        is_event = name == JOINED or (derived and derived.summary == "months_since_change")
        return not (is_event or self.vocabulary.is_date(name))

    def _plain(self, label: str, unit: str, is_computed: bool, value: Any, typical: float | None) -> str:
        if value is None:
            return self._say("reason_missing", name=label)
        if isinstance(value, str):
            return self._say("reason_category", name=label, value=value)
        own = _amount(value, is_computed) + unit
        if typical is None or (usual := _amount(typical, is_computed) + unit) == own:
            return self._say("reason_category", name=label, value=own)
        return self._say("reason_number", name=label, value=own, typical=usual)

    def _date(self, label: str, days_ago: float | None, _: float | None) -> str:
        if days_ago is None:
            return self._say("reason_missing", name=label)
        key = "reason_date" if days_ago > 0 else "reason_coming_date" if days_ago < 0 else "reason_month_end"
        return self._say(key, name=label, **self._day(days_ago))

    def _renewal(
        self, plain: Callable[..., str], days: float | None, typical: float | None, term: float | None = None
    ) -> str:
        if days is None:
            return plain(days, typical)
        if term is None:  # Without a term, the days are those to the anniversary of the start.
            return self._say("reason_anniversary", **self._day(-days))
        return self._say("reason_renewal", plan=self._plan(term), **self._day(-days))

    def _plan(self, term_days: float) -> str:
        months = round(12 * term_days / DAYS_IN_YEAR)
        if abs(term_days - months * DAYS_IN_YEAR / 12) > 3 or not months:
            return self._say("term_of_days", count=round(term_days))
        return self._say(NAMED_TERMS.get(months, "term_of_months"), count=months)

    def _day(self, days_ago: float) -> dict[str, str]:
        end = month_end(self.month)
        within_calendar = min(max(days_ago, (end - date.max).days), (end - date.min).days)
        day = end - timedelta(within_calendar)
        return {"date": day.isoformat(), "duration": word_duration(abs(days_ago), self.vocabulary.language)}

    def _trend(self, trend: Derived, column: str, unit: str, value: float, _: Any, now: float) -> str:
        """A moderate move is a percentage. Any other gives the amounts, since 6845% tells nobody anything."""
        if trend.summary == "ratio" and value <= 0:
            return self._say("reason_fell_to", column=column, now=_amount(now) + unit)
        earlier = now / value if trend.summary == "ratio" else round(now - value, 5) + 0.0
        way = "rose" if now > earlier else "fell"
        if earlier > 0 and 0.005 < now / earlier < 1.995:
            return self._say(f"reason_trend_{way}", column=column, size=f"{abs(now / earlier - 1):.0%}")
        amounts = {"earlier": rounded(earlier) + unit, "now": _amount(now) + unit}
        return self._say(f"reason_{way}_from", column=column, **amounts)

    def _summary(
        self,
        derived: Derived,
        parts: dict[str, str],
        plain: Callable[..., str],
        value: float | None,
        typical: float | None,
        quiet_days: float | None = None,
        usual_gap: float | None = None,
    ) -> str:
        summary, phrase = derived.summary, partial(self._say, **parts)
        if value is None:
            if summary == "usual_gap":
                return phrase("missing_frequency" if quiet_days is None else "reason_one_day")
            return self.vocabulary.missing_phrase(derived) or plain(value, typical)
        if summary in ("days_since_last", "overdue") and quiet_days is not None:
            # The usual gap is worth quoting only if the silence is longer.
            is_overdue = usual_gap is not None and round(quiet_days) > round(usual_gap)
            key = "reason_quiet_usual" if is_overdue else "reason_quiet"
            return phrase(key, days=round(quiet_days), usual=round(usual_gap or 0))
        if summary in ("events", "active_days", "rate") and value == 0:
            return phrase("reason_no_events")
        if summary == "rate" and value >= 2:
            return phrase("reason_rate_multiplied", size=f"{value:.1f}")
        if summary == "rate":
            return phrase(
                "reason_rate_rose" if value > 1 else "reason_rate_fell", size=f"{abs(value - 1):.0%}"
            )
        if summary == "months_since_change":
            return phrase("reason_changed" if value else "reason_just_changed", count=round(value))
        if summary == "days_since_first":
            return phrase("reason_first", day=word_day(value, self.vocabulary.language))
        if summary == "usual_gap":
            return plain(float(round(value)), typical and float(round(typical)))
        return plain(value, typical)

    def _say(self, key: str, /, **values: object) -> str:
        return say(self.vocabulary.language, key, **values)


def _amount(value: float, is_computed: bool = False) -> str:
    """An extract's amount keeps its cents, so that the analyst can find it in the extract."""
    return rounded(value) if is_computed or abs(value - round(value, 2)) > 1e-9 else word_value(value)
