"""The column contract: how an extract is read and what its columns mean."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import Self

from pydantic import ConfigDict, field_validator

from c45core.errors import InputError, SettingsError
from c45core.reading.names import find_name, name_key
from c45core.reading.options import ColumnType, Conversion, ReadHints, Reading
from c45core.settings import Section, setting
from c45core.tree.cases import Column
from c45core.warehouse.conditions import check_condition
from c45core.wording import Language

# A value that fewer subscribers share may identify a person, so it is never stored in a model or shown.
MIN_SHARING = 10


class LogSettings(Section):
    """How a log of events is read. `churn events` fills it in."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    time: str
    reading: Reading = Reading()
    columns: dict[str, ColumnType] = setting({}, "Each is a number or a category, or set to ignore.")
    formats: dict[str, str] = setting({}, "The decimal mark or date format that a column last showed.")


class DisplayName(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    en: str | None = None
    zh: str | None = None
    unit: str | dict[Language, str] = ""


class Contract(Section):
    """The `data` section of churn.yml. Loading the first extract completes it, and a model carries a copy."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = setting(None, "The column that identifies a subscriber.")
    label: str | None = setting(None, "The column that says whether a subscriber left.")
    positive: str | None = setting(None, "The label of those who left.")
    month_column: str | None = setting(
        None,
        "The column that gives each row's month, or two such as year,month. Unset: the file's name gives it.",
    )
    reading: Reading = setting(Reading(), "How files are read.")
    columns: dict[str, ColumnType] = setting(
        {}, "Each attribute is a number, category or date, or set to ignore. Correct them."
    )
    formats: dict[str, str] = setting({}, "The decimal mark or date format that a column last showed.")
    headers: dict[str, str] = setting({}, "A column's own header, where the last file spelt it otherwise.")
    ranges: dict[str, tuple[float | None, float | None]] = setting(
        {}, "A number's lowest and highest true value, such as tenure: [0, 600]. Others count as missing."
    )
    keep: list[str] = setting([], "Columns to train on although they look like a leak, an id or a constant.")
    max_row_change: float = setting(
        0.3, "A month whose rows differ from the last by more needs --confirm.", gt=0
    )

    trends: bool | None = setting(None, "true sets each column against the subscriber's own earlier months.")
    eligible: str | None = setting(
        None, "Only those who meet this condition, such as spend > 0, are learnt from, counted and listed."
    )
    value: str | None = setting(
        None, "A column with each subscriber's revenue, for the report. It does not change the list."
    )
    household: str | None = setting(
        None, "A column that lines of one household share. It is listed once, and never split."
    )
    logs: dict[str, LogSettings] = setting(
        {}, "The logs of events, and their columns. Set one to ignore here."
    )
    names: dict[str, DisplayName] = setting(
        {}, "How people call a column or a log, such as arpu: {en: monthly spend, zh: 月消费, unit: EUR}."
    )

    @field_validator("eligible")
    @classmethod
    def _is_a_condition(cls, text: str | None) -> str | None:
        return check_condition(text)

    @field_validator("positive", mode="before")
    @classmethod
    def _yaml_boolean(cls, positive: object) -> object:
        """YAML reads an unquoted Yes as true."""
        return str(positive).lower() if isinstance(positive, bool) else positive

    @property
    def month_names(self) -> tuple[str, ...]:
        """The spellings that `month_column` may stand for: itself, or a year's and a month's column."""
        return (self.month_column, *re.split("[,，]", self.month_column)) if self.month_column else ()

    @property
    def read_hints(self) -> ReadHints:
        names = [self.label, *self.month_names, *self.columns]
        return ReadHints(self.reading, self.id, tuple(filter(None, names)))

    def with_columns(self, columns: dict[str, ColumnType]) -> Self:
        return self.model_copy(update={"columns": columns})

    def find(self, name: str) -> str | None:
        """Return the contract's spelling of an attribute."""
        return name if name in self.columns else find_name(name, self.columns)

    def header_of(self, name: str) -> str:
        """Return the column's name in the user's own table."""
        return self.headers.get(name, name)

    def range_of(self, name: str) -> tuple[float | None, float | None] | None:
        spelling = find_name(name, self.ranges)
        return None if spelling is None else self.ranges[spelling]

    def ranges_by_source(self, names: Iterable[str]) -> dict[str, tuple[float | None, float | None] | None]:
        return {source_of(name): self.range_of(name) for name in names if self.type_of(name) == "number"}

    def check_ranges(self) -> None:
        for name in self.ranges:
            if self.columns.get(self.find(name) or "") not in ("number", "ignore"):
                raise SettingsError(
                    f"`data.ranges` in churn.yml names '{name}', which is no number under `columns`."
                )

    def typed_columns(self, names: Sequence[str] | None = None) -> tuple[Column, ...]:
        """Return the named columns, or all that are not ignored. A date is numeric: it counts days."""
        if names is None:
            names = [name for name, kind in self.columns.items() if kind != "ignore"]
        return tuple(Column(name, source_of(name), self.type_of(name) != "category") for name in names)

    def conversion(self, name: str) -> Conversion:
        """Return the conversion for stored cells, or for served rows too few to show their format."""
        kind = self.type_of(name)
        if kind == "ignore":  # An ignored column is read only as a campaign's value column.
            kind = "number"
        remembered = self.formats.get(self.find(name) or name, "")
        if kind == "date":
            is_format = remembered.startswith("%") and len(remembered) > 1
            format = remembered if is_format else self.reading.date_format
        else:
            format = remembered[:1] if remembered[:1] in (".", ",") else self.reading.decimal
        return Conversion(source_of(name), source_of(name), kind, format)

    def type_of(self, name: str) -> ColumnType:
        spelling = self.find(name)
        if spelling is None:
            raise InputError(f"There is no attribute '{name}' under `columns` in churn.yml.")
        return self.columns[spelling]


def source_of(name: str) -> str:
    """Return an attribute's column name in SQL, which is the same in every month, model and engine."""
    return "a_" + hashlib.sha256(name_key(name).encode()).hexdigest()[:12]
