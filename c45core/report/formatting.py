"""The report's sentences and number formats in one language."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from markupsafe import Markup, escape

from c45core.attributes.vocabulary import Vocabulary
from c45core.tree.model import Attribute, Value
from c45core.tree.using.phrasing import DisplayAttribute, for_display, word_value
from c45core.wording import Language, sentences

ABSENT = "–"


class Formatter:
    """Called with a key of `wording/<language>/`, it returns plain text, which the template escapes."""

    def __init__(self, language: Language, vocabulary: Vocabulary | None = None) -> None:
        self._vocabulary = vocabulary
        self.language = language
        self.sentences = sentences(language)

    def __call__(self, key: str, /, **values: Any) -> str:
        return self.sentences[key].format(**values)

    def weighted(self, key: str, is_weighted: bool, /, **values: Any) -> str:
        """Return a label, marked if its number is weighted, so that it is not taken for a plain count."""
        return self("weighted", label=self(key, **values)) if is_weighted else self(key, **values)

    def label(self, attribute: str) -> str:
        return self._vocabulary.label(attribute) if self._vocabulary else attribute

    def for_display(self, attribute: str) -> DisplayAttribute:
        return (self._vocabulary.for_display if self._vocabulary else for_display)(Attribute(attribute, None))

    def money(self, amount: float | None, column: str | None) -> str:
        """Format an amount in a column's unit, if `data.names` gives the column one."""
        unit = self.for_display(column).unit if column and amount is not None else ""
        return count(amount).replace("-", "−") + unit

    def number(self, number: float | None, attribute: str) -> str:
        """Format a value of an attribute, rounded as a person would round it."""
        return (
            ABSENT if number is None else replace(self.for_display(attribute), is_rounded=True).number(number)
        )

    def with_direction(self, attribute: str, way: str | None) -> str:
        """Name an attribute with the direction in which it raises the risk. See `Campaign.reason_ways`."""
        if way is None:
            return self.label(attribute)
        if way.startswith("="):
            return self("reason_category", name=self.label(attribute), value=way[1:])
        return self(f"way_{way}", name=self.label(attribute))

    def spelled(self, number: int) -> str:
        """Return a small number as a word."""
        return self.sentences.get(f"number_{number}", str(number))

    def month(self, name: str) -> str:
        """Spell out a month. An undated file keeps its name."""
        year, _, number = name.partition("-")
        if not (len(year) == 4 and year.isdigit() and f"month_{number}" in self.sentences):
            return name
        return self(f"month_{number}", year=year)

    def months(self, names: Sequence[str]) -> str:
        first, last = self.month(names[0]), self.month(names[-1])
        return first if len(names) == 1 else self("month_span", first=first, last=last)

    def between(self, low: str, high: str) -> str:
        return low if low == high else self("month_span", first=low, last=high)

    def filters(self) -> dict[str, Callable[..., str]]:
        numbers: list[Callable[..., str]] = [count, percent, points, decimals, times, value, signs]
        return {"month": self.month, "months": self.months, "label": self.label} | {
            form.__name__: form for form in numbers
        }


def count(number: float | None) -> str:
    return ABSENT if number is None else f"{number:z,.0f}"


def percent(share: float | None, places: int = 1) -> str:
    return ABSENT if share is None else f"{share:z.{places}%}"


def points(difference: float) -> str:
    return f"{100 * difference:z.1f}".replace("-", "−")


def decimals(number: float | None, places: int) -> str:
    return ABSENT if number is None else f"{number:z.{places}f}"


def times(ratio: float | None) -> str:
    return ABSENT if ratio is None else f"{ratio:.1f}×"


def value(threshold: Value | None) -> str:
    return ABSENT if threshold is None else word_value(threshold)


def signs(condition: str) -> Markup:
    """Use the sign ≤, and let a condition wrap after an underscore but not after its sign."""
    for plain, sign in (("<=", "≤"), (">", ">"), ("=", "=")):
        condition = condition.replace(f" {plain} ", f" {sign}\N{NO-BREAK SPACE}")
    return escape(condition).replace("_", Markup("_<wbr>"))
