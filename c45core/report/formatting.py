"""The report's sentences and number formats in one language, and the templates that use them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from jinja2 import BytecodeCache, ChoiceLoader, Environment, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from c45core.attributes.vocabulary import Vocabulary
from c45core.models.members import BLEND, MEMBER_NAMES
from c45core.tree.model import Attribute, Value
from c45core.tree.using.phrasing import DisplayAttribute, for_display, word_value
from c45core.wording import Language, say, sentences

ABSENT = "–"
LARGE_UNITS = {"en": ((1e9, "bn"), (1e6, "M"), (1e3, "k")), "zh": ((1e8, "亿"), (1e4, "万"))}


class Formatter:
    """Called with a key of `wording/<language>/`, it returns plain text, which the template escapes."""

    def __init__(
        self, language: Language, vocabulary: Vocabulary | None = None, currency: str | None = None
    ) -> None:
        self._vocabulary = vocabulary
        self.currency = (currency or "").strip()
        self._is_currency_sign = any(unicodedata.category(char) == "Sc" for char in self.currency)
        self.language = language
        self.sentences = sentences(language)

    def __call__(self, key: str, /, **values: Any) -> str:
        return say(self.language, key, **values)

    def join(self, texts: Iterable[str]) -> str:
        """Join sentences. Chinese has no space between them."""
        return ("" if self.language == "zh" else " ").join(texts)

    def weighted(self, key: str, is_weighted: bool, /, **values: Any) -> str:
        """Return a label, marked if its number is weighted, so that it is not taken for a plain count."""
        return self("weighted", label=self(key, **values)) if is_weighted else self(key, **values)

    def label(self, attribute: str) -> str:
        return self._vocabulary.label(attribute) if self._vocabulary else attribute

    def for_display(self, attribute: str) -> DisplayAttribute:
        return (self._vocabulary.for_display if self._vocabulary else for_display)(Attribute(attribute, None))

    def money(self, amount: float | None) -> str:
        """Format a sum with its currency. A sign such as € comes before the number, and a name after it."""
        if amount is None:
            return ABSENT
        sign, number = "−" if round(amount) < 0 else "", count(abs(amount))
        if self._is_currency_sign:
            return f"{sign}{self.currency}{number}"
        return f"{sign}{number}\N{NO-BREAK SPACE}{self.currency}".rstrip()

    def money_range(self, low: float, high: float) -> str:
        first = self.money(low) if self._is_currency_sign else count(low)
        return self("number_span", low=first, high=self.money(high))

    def count_range(self, low: float, high: float) -> str:
        return self("number_span", low=count(low), high=count(high))

    def short_number(self, number: float) -> str:
        """Format a round number in the few characters that fit beside an axis."""
        size, suffix = next((unit for unit in LARGE_UNITS[self.language] if abs(number) >= unit[0]), (1, ""))
        return f"{number / size:g}{suffix}".replace("-", "−")

    def number(self, number: float | None, attribute: str) -> str:
        """Format a value of an attribute, rounded as a person would round it."""
        rounded = replace(self.for_display(attribute), is_rounded=True)
        return ABSENT if number is None else rounded.number(number)

    def with_direction(self, attribute: str, way: str | None) -> str:
        """Name an attribute with the direction in which it raises the risk. See `Campaign.reason_ways`."""
        if way is None:
            return self.label(attribute)
        if way.startswith("="):
            return self("reason_category", name=self.label(attribute), value=way[1:])
        # A date's value is its age in days, so a high value is an early date.
        if (
            way != "missing"
            and self._vocabulary
            and self._vocabulary.inputs.contract.columns.get(attribute) == "date"
        ):
            way = "early" if way == "high" else "late"
        return self(f"way_{way}", name=self.label(attribute))

    def model(self, name: str) -> str:
        """Return the label of a member of the blend. A custom model has only its own name."""
        return self(f"model_{name}") if name in (*MEMBER_NAMES, BLEND, "scorecard") else name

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
        return self.between(self.month(names[0]), self.month(names[-1]))

    def between(self, low: str, high: str) -> str:
        return low if low == high else self("month_span", first=low, last=high)


class _CompiledTemplates(BytecodeCache):
    """Each page has an environment of its own, and compiling takes longer than rendering."""

    def __init__(self) -> None:
        self._compiled: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self._compiled.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._compiled[bucket.key] = bucket.bytecode_to_string()


_COMPILED = _CompiledTemplates()


def template_environment(t: Formatter, *packages: str) -> Environment:
    """Return the templates of these packages and of the report, with `t` and the number formats."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in (*packages, "c45core.report")]),
        bytecode_cache=_COMPILED,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(t=t, rate_change=rate_change, signed=signed)
    templates.filters.update(money=t.money, month=t.month, months=t.months, label=t.label, value=value)
    templates.filters.update(count=count, percent=percent, points=points, decimals=decimals, times=times)
    templates.filters.update(signs=signs, with_code=with_code)
    return templates


def count(number: float | None) -> str:
    return ABSENT if number is None else f"{number:z,.0f}".replace("-", "−")


def percent(share: float | None, places: int = 1) -> str:
    return ABSENT if share is None else f"{share:z.{places}%}"


def points(difference: float) -> str:
    return f"{100 * difference:z.1f}".replace("-", "−")


def signed(number: float) -> str:
    return f"{number:+,.0f}".replace("-", "−") if round(number) else "0"


def rate_change(before: float | None, now: float | None) -> str:
    return f"{percent(before)} → {percent(now)}"


def decimals(number: float | None, places: int) -> str:
    return ABSENT if number is None else f"{number:z.{places}f}"


def times(ratio: float | None) -> str:
    return ABSENT if ratio is None else f"{ratio:.1f}×"


def value(threshold: Value | None) -> str:
    return ABSENT if threshold is None else word_value(threshold)


def with_code(sentence: str) -> Markup:
    """Show what a message puts between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(sentence))))


def signs(condition: str) -> Markup:
    """Use the sign ≤, and let a condition wrap after an underscore but not after its sign."""
    for plain, sign in (("<=", "≤"), (">", ">"), ("=", "=")):
        condition = condition.replace(f" {plain} ", f" {sign}\N{NO-BREAK SPACE}")
    return escape(condition).replace("_", Markup("_<wbr>"))
