"""The wording of attributes and their values in rules, reasons and the report."""

from dataclasses import dataclass, replace
from functools import cached_property

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import Inputs
from c45core.attributes.topics import JOINED
from c45core.reading.names import find_name
from c45core.tree.model import Attribute, Tree
from c45core.tree.using.phrasing import DisplayAttribute
from c45core.warehouse.contract import DisplayName
from c45core.wording import Language, say, sentences

# These summaries have the same unit as their column.
SUMMARIES_WITH_UNIT = ("sum", "mean", "last", "change")
COUNTS = ("events", "active_days")


@dataclass(frozen=True)
class Vocabulary:
    inputs: Inputs
    language: Language = "en"
    names: dict[str, DisplayName] | None = None  # the current settings; by default, those of training

    @cached_property
    def _derived(self) -> dict[str, Derived]:
        return {derived.name: derived for derived in self.inputs.derivable}

    def label(self, name: str) -> str:
        if text := self._user_label(name):
            return text
        if name == JOINED and name not in self.inputs.contract.columns:
            return say(self.language, "reason_joined")
        derived = self._derived.get(name)
        return self._say(f"label_{derived.summary}", derived) if derived else name

    def for_display(self, attribute: Attribute) -> DisplayAttribute:
        name, derived = attribute.name, self._derived.get(attribute.name)
        summary, column = (derived.summary, self.label(derived.column or "")) if derived else (None, None)
        return DisplayAttribute(
            name,
            attribute.values,
            attribute.has_others,
            label=self.label(name),
            unit=self.unit(name),
            is_rounded=derived is not None or name in self.inputs.used_formulas,
            trend_of=column if summary == "ratio" else None,
            change_of=column if summary == "change" else None,
            none=self._say("reason_no_events", derived) if derived and summary in COUNTS else None,
            known=self._phrase("known", derived) if derived else None,
            is_multiple=summary == "rate",
            is_date=self.is_date(name),
            language=self.language,
            missing=self.missing_phrase(derived) if derived else None,
        )

    def tree(self, tree: Tree) -> Tree:
        """Return the same tree, with attributes that carry their labels and units."""
        return replace(tree, attributes=tuple(map(self.for_display, tree.attributes)))

    def is_date(self, name: str) -> bool:
        return self.inputs.contract.columns.get(name) == "date"

    def unit(self, name: str) -> str:
        display, derived = self._display_name(name), self._derived.get(name)
        if display is None and derived and derived.summary in SUMMARIES_WITH_UNIT:
            display = self._display_name(derived.column or "")
        if display is None:
            return ""
        unit = display.unit if isinstance(display.unit, str) else display.unit.get(self.language, "")
        return unit and (unit if self.language == "zh" or unit == "%" else f" {unit}")

    def missing_phrase(self, derived: Derived) -> str | None:
        return self._phrase("missing", derived)

    def parts(self, derived: Derived) -> dict[str, str]:
        """Return the log, column, subject and period with which sentences describe a derived attribute."""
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
        return {"log": log, "column": column, "subject": subject, "period": period}

    def _phrase(self, state: str, derived: Derived) -> str | None:
        key = f"{state}_{derived.summary}"
        return self._say(key, derived) if key in sentences(self.language) else None

    def _say(self, key: str, derived: Derived) -> str:
        return say(self.language, key, **self.parts(derived))

    def _user_label(self, name: str) -> str | None:
        return getattr(self._display_name(name), self.language, None)

    def _display_name(self, name: str) -> DisplayName | None:
        names = self.inputs.contract.names if self.names is None else self.names
        spelling = find_name(name, names)
        return None if spelling is None else names[spelling]
