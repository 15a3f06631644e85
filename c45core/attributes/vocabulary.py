"""The wording of attributes and their values in rules, reasons and the report."""

from dataclasses import dataclass, replace
from functools import cached_property

from c45core.attributes.derived import Derived, Summary
from c45core.attributes.inputs import Inputs
from c45core.reading.names import find_name
from c45core.tree.model import Attribute, Tree
from c45core.tree.using.phrasing import DisplayAttribute, rounded, word_value
from c45core.warehouse.contract import DisplayName
from c45core.wording import Language, say, sentences

# Summaries that say nearly the same share one reason. It is about the first, and quotes the second beside it.
PAIRS: dict[Summary, tuple[Summary, Summary]] = {
    "ratio": ("ratio", "change"),
    "change": ("ratio", "change"),
    "days_since_last": ("days_since_last", "usual_gap"),
    "overdue": ("days_since_last", "usual_gap"),
    "events": ("events", "active_days"),
    "active_days": ("events", "active_days"),
}

# These summaries have the same unit as their column.
SUMMARIES_WITH_UNIT = ("sum", "mean", "last", "change")


@dataclass(frozen=True)
class Vocabulary:
    inputs: Inputs
    language: Language = "en"
    names: dict[str, DisplayName] | None = None  # the current settings; by default, those of training

    @cached_property
    def _derived(self) -> dict[str, Derived]:
        return {derived.name: derived for derived in self.inputs.derivable}

    @cached_property
    def _names(self) -> dict[Derived, str]:
        return {derived.unsuffixed: derived.name for derived in self.inputs.derivable}

    def label(self, name: str) -> str:
        if text := self._user_label(name):
            return text
        derived = self._derived.get(name)
        return self._say(f"label_{derived.summary}", derived) if derived else name

    def for_display(self, attribute: Attribute) -> DisplayAttribute:
        name, derived = attribute.name, self._derived.get(attribute.name)
        is_ratio = derived and derived.summary == "ratio"
        return DisplayAttribute(
            name,
            attribute.values,
            attribute.has_others,
            label=self.label(name),
            unit=self._unit(name),
            is_rounded=derived is not None or name in self.inputs.used_formulas,
            trend_of=self.label(derived.column or "") if derived and is_ratio else None,
            missing=self._missing_phrase(derived) if derived else None,
        )

    def tree(self, tree: Tree) -> Tree:
        """Return the same tree, with attributes that carry their labels and units."""
        return replace(tree, attributes=tuple(map(self.for_display, tree.attributes)))

    def topic(self, name: str) -> tuple[str, str | None]:
        """Return the topic of an attribute: the attribute that its reason names, and any that it quotes."""
        derived = self._derived.get(name)
        pair = derived and PAIRS.get(derived.summary)
        if not (derived and pair):
            return name, None
        first, second = (self._names.get(replace(derived.unsuffixed, summary=summary)) for summary in pair)
        return (first, second) if first and second else (name, None)

    def silence(self, name: str) -> tuple[tuple[str, str | None], int] | None:
        """Return the topic of the days since the log's last event, and this attribute's window in days.

        After a silence that long, the attribute says nothing more than that topic does.
        """
        derived = self._derived.get(name)
        if not (derived and derived.log and derived.window):
            return None
        last = self._names.get(Derived("days_since_last", derived.log))
        return (self.topic(last), 30 * derived.window) if last else None

    def reason(
        self, name: str, value: str | float | None, second: float | None, typical: float | None
    ) -> str:
        """Return one reason as text. `second` is the subscriber's value of the topic's second attribute."""
        label, derived = self.label(name), self._derived.get(name)
        if derived and (sentence := self._derived_reason(derived, value, second)):
            return sentence
        if value is None:
            return say(self.language, "reason_missing", name=label)
        if isinstance(value, str) or typical is None:
            return say(self.language, "reason_category", name=label, value=word_value(value))
        if name in self.inputs.dates and value < 0:
            return say(self.language, "reason_coming_date", name=label, value=word_value(-value))
        # An extract's amount keeps its cents, so that the analyst can find it in the extract.
        shown = (
            rounded(x) if derived or abs(x - round(x, 2)) > 1e-9 else word_value(x) for x in (value, typical)
        )
        own, usual = (text + self._unit(name) for text in shown)
        phrase = "reason_date" if name in self.inputs.dates else "reason_number"
        return say(self.language, phrase, name=label, value=own, typical=usual)

    def _derived_reason(
        self, derived: Derived, value: str | float | None, second: float | None
    ) -> str | None:
        summary, unit = derived.summary, self._unit(derived.column or "")
        if summary == "ratio" and value is None and second is not None:
            summary, value = "change", second
        if value is None or isinstance(value, str):
            return self._missing_phrase(derived)
        if summary in ("ratio", "rate", "change"):
            if summary == "change":
                move, size, tolerance = value, rounded(abs(value)) + unit, 1e-9
            else:
                move, size, tolerance = value - 1, f"{abs(value - 1):.0%}", 0.005
            way = "flat" if abs(move) < tolerance else "rose" if move > 0 else "fell"
            return self._say(f"reason_{'rate' if summary == 'rate' else 'trend'}_{way}", derived, size=size)
        if summary == "days_since_last":
            key = "reason_quiet" if second is None else "reason_quiet_usual"
            return self._say(key, derived, days=f"{value:,.0f}", usual=f"{second or 0:,.0f}")
        if summary in ("events", "active_days") and value == 0:
            return self._say("reason_no_events", derived)
        if summary == "months_since_change":
            return self._say(
                "reason_changed" if value else "reason_just_changed", derived, count=f"{value:.0f}"
            )
        return None

    def _missing_phrase(self, derived: Derived) -> str | None:
        key = f"missing_{derived.summary}"
        return self._say(key, derived) if key in sentences(self.language) else None

    def _say(self, key: str, derived: Derived, **values: str) -> str:
        # These name a log or a column, even if a derived attribute has the same name.
        sources = (derived.log, derived.column, derived.by)
        log, column, by = ((self._user_label(name) or name) if name else "" for name in sources)
        if by:
            log = say(self.language, "log_of_kind", log=log, by=by, value=derived.value)
        period = say(
            self.language, "last_month" if derived.window == 1 else "last_months", count=derived.window
        )
        subject = (
            say(self.language, "column_of_log", log=log, column=column) if log and column else log or column
        )
        return say(self.language, key, log=log, column=column, subject=subject, period=period, **values)

    def _user_label(self, name: str) -> str | None:
        return getattr(self._display_name(name), self.language, None)

    def _display_name(self, name: str) -> DisplayName | None:
        names = self.inputs.contract.names if self.names is None else self.names
        spelling = find_name(name, names)
        return None if spelling is None else names[spelling]

    def _unit(self, name: str) -> str:
        display, derived = self._display_name(name), self._derived.get(name)
        if display is None and derived and derived.summary in SUMMARIES_WITH_UNIT:
            display = self._display_name(derived.column or "")
        if display is None:
            return ""
        unit = display.unit if isinstance(display.unit, str) else display.unit.get(self.language, "")
        return unit and (unit if self.language == "zh" or unit == "%" else f" {unit}")
