"""Attributes and their values as people would say them, in rules, reasons and the report."""

from dataclasses import dataclass, replace
from functools import cached_property

from c45core.attributes.derived import Derived, Summary
from c45core.attributes.inputs import Inputs
from c45core.reading.names import find_name
from c45core.tree.model import Attribute, Tree
from c45core.tree.using.phrasing import Spoken, rounded, word_value
from c45core.warehouse.contract import DisplayName
from c45core.wording import Language, say, sentences

# Summaries that say nearly the same make one reason.
PAIRS: dict[Summary, tuple[Summary, Summary]] = {
    "ratio": ("ratio", "change"),
    "change": ("ratio", "change"),
    "days_since_last": ("days_since_last", "usual_gap"),
    "overdue": ("days_since_last", "usual_gap"),
    "events": ("events", "active_days"),
    "active_days": ("events", "active_days"),
}

IN_COLUMNS_UNIT = ("sum", "mean", "last", "change")


@dataclass(frozen=True)
class Vocabulary:
    inputs: Inputs
    language: Language = "en"
    names: dict[str, DisplayName] | None = None  # today's; by default those that the model was trained with

    @cached_property
    def _derived(self) -> dict[str, Derived]:
        return {one.name: one for one in self.inputs.derivable}

    @cached_property
    def _names(self) -> dict[Derived, str]:
        return {one.unsuffixed: one.name for one in self.inputs.derivable}

    def label(self, name: str) -> str:
        if (own := self._display(name)) and (text := getattr(own, self.language)):
            return str(text)
        if (derived := self._derived.get(name)) is None:
            return name
        return self._say(f"label_{derived.summary}", derived)

    def spoken(self, attribute: Attribute) -> Spoken:
        name, derived = attribute.name, self._derived.get(attribute.name)
        is_ratio = derived and derived.summary == "ratio"
        return Spoken(
            name,
            attribute.values,
            attribute.has_others,
            label=self.label(name),
            unit=self._unit(name),
            is_rounded=derived is not None,
            trend_of=self.label(derived.column or "") if derived and is_ratio else None,
            missing=self._missing(derived) if derived else None,
        )

    def tree(self, tree: Tree) -> Tree:
        """The same tree, whose conditions are worded in this way."""
        return replace(tree, attributes=tuple(map(self.spoken, tree.attributes)))

    def topic(self, name: str) -> tuple[str, str | None]:
        """The attribute that a reason about this one speaks of, and the one that it quotes beside it."""
        derived = self._derived.get(name)
        pair = derived and PAIRS.get(derived.summary)
        if not (derived and pair):
            return name, None
        first, second = (self._names.get(replace(derived.unsuffixed, summary=summary)) for summary in pair)
        return (first, second) if first and second else (name, None)

    def silence(self, name: str) -> tuple[tuple[str, str | None], int] | None:
        """The topic of a log's last event, and the days from which this attribute only repeats it."""
        derived = self._derived.get(name)
        if not (derived and derived.log and derived.window):
            return None
        last = self._names.get(Derived("days_since_last", derived.log))
        return (self.topic(last), 30 * derived.window) if last else None

    def reason(
        self, name: str, value: str | float | None, beside: float | None, typical: float | None
    ) -> str:
        """`beside` is the subscriber's value of the second attribute of the topic."""
        label, derived = self.label(name), self._derived.get(name)
        if derived and (sentence := self._derived_reason(derived, value, beside)):
            return sentence
        if value is None:
            return say(self.language, "reason_missing", name=label)
        if isinstance(value, str) or typical is None:
            return say(self.language, "reason_category", name=label, value=word_value(value))
        if name in self.inputs.dates and value < 0:
            return say(self.language, "reason_coming_date", name=label, value=word_value(-value))
        # An extract's own cents are kept, so that the analyst finds them there.
        shown = (
            rounded(one) if derived or abs(one - round(one, 2)) > 1e-9 else word_value(one)
            for one in (value, typical)
        )
        own, usual = (text + self._unit(name) for text in shown)
        phrase = "reason_date" if name in self.inputs.dates else "reason_number"
        return say(self.language, phrase, name=label, value=own, typical=usual)

    def _derived_reason(
        self, derived: Derived, value: str | float | None, beside: float | None
    ) -> str | None:
        summary, unit = derived.summary, self._unit(derived.column or "")
        if summary == "ratio" and value is None and beside is not None:
            summary, value = "change", beside
        if value is None or isinstance(value, str):
            return self._missing(derived)
        if summary in ("ratio", "rate", "change"):
            move = value - (summary != "change")
            size = rounded(abs(move)) + unit if summary == "change" else f"{abs(move):.0%}"
            way = (
                "flat"
                if abs(move) < (1e-9 if summary == "change" else 0.005)
                else "rose"
                if move > 0
                else "fell"
            )
            return self._say(f"reason_{'rate' if summary == 'rate' else 'trend'}_{way}", derived, size=size)
        if summary == "days_since_last":
            key = "reason_quiet" if beside is None else "reason_quiet_usual"
            return self._say(key, derived, days=f"{value:,.0f}", usual=f"{beside or 0:,.0f}")
        if summary in ("events", "active_days") and value == 0:
            return self._say("reason_no_events", derived)
        if summary == "months_since_change":
            return self._say(
                "reason_changed" if value else "reason_just_changed", derived, count=f"{value:.0f}"
            )
        return None

    def _missing(self, derived: Derived) -> str | None:
        key = f"missing_{derived.summary}"
        return self._say(key, derived) if key in sentences(self.language) else None

    def _say(self, key: str, derived: Derived, **values: str) -> str:
        log, column = (self._own_label(name) if name else "" for name in (derived.log, derived.column))
        if derived.by:
            by = self._own_label(derived.by)
            log = say(self.language, "log_of_kind", log=log, by=by, value=derived.value)
        period = say(
            self.language, "last_month" if derived.window == 1 else "last_months", count=derived.window
        )
        subject = (
            say(self.language, "column_of_log", log=log, column=column) if log and column else log or column
        )
        return say(self.language, key, log=log, column=column, subject=subject, period=period, **values)

    def _own_label(self, name: str) -> str:
        """Of a log or a column, even if a derived attribute has the same name."""
        own = self._display(name)
        return str((own and getattr(own, self.language)) or name)

    def _display(self, name: str) -> DisplayName | None:
        names = self.inputs.contract.names if self.names is None else self.names
        found = find_name(name, names)
        return None if found is None else names[found]

    def _unit(self, name: str) -> str:
        derived = self._derived.get(name)
        own = self._display(name) or (
            derived and derived.summary in IN_COLUMNS_UNIT and self._display(derived.column or "")
        )
        unit = (own.unit if isinstance(own.unit, str) else own.unit.get(self.language, "")) if own else ""
        return unit and (unit if self.language == "zh" or unit == "%" else f" {unit}")
