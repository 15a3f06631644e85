"""The column contract: how an extract is read and what its columns mean."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Self

from pydantic import AfterValidator, ConfigDict, field_validator

from c45core.errors import InputError, SettingsError
from c45core.reading.names import find_name, name_key
from c45core.reading.options import ColumnType, Conversion, ReadHints, Reading
from c45core.settings import Section, setting
from c45core.tree.cases import Column
from c45core.warehouse.conditions import check_condition, check_formula
from c45core.wording import Language

# A value that fewer subscribers share may identify a person, so it is never stored in a model or shown.
MIN_SHARING = 10


class LogSettings(Section):
    """How a log of events is read. `churn events` fills it in."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    time: str
    reading: Reading = Reading()
    columns: dict[str, ColumnType] = setting(
        {}, "The type of each column of the log: number or category, or ignore to leave the column out."
    )
    formats: dict[str, str] = setting(
        {}, "The decimal mark or date format that each column had in the last file. Each load updates it."
    )


class JoinSettings(Section):
    """How a joined table is read. `churn join` fills it in."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str
    month_column: str | None = None
    reading: Reading = Reading()


class DisplayName(Section):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    en: str | None = None
    zh: str | None = None
    unit: str | dict[Language, str] = ""


class Contract(Section):
    """The `data` section of churn.yml. Loading the first extract completes it, and a model carries a copy."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str | None = setting(None, "The column that identifies a subscriber, such as customerID.")
    label: str | None = setting(
        None,
        "The column that says whether a subscriber left, such as Churn. Leave it empty if your extracts "
        "have no such column.",
    )
    positive: str | None = setting(
        None,
        "The value of the label that means that the subscriber left. Usual values such as Yes, 1 and True "
        "are recognised without it.",
    )
    month_column: str | None = setting(
        None,
        "The column that gives each row's month, or two columns such as year,month. Without such a column, "
        "the month comes from --month or from the file's name.",
    )
    reading: Reading = setting(
        Reading(), "How files are read. Change these only if a file is refused or read wrongly."
    )
    columns: dict[str, ColumnType] = setting(
        {},
        "The type of each column: number, category or date, or ignore to keep the column out of the "
        "models. The first load fills this in, and you can correct it.",
    )
    formats: dict[str, str] = setting(
        {},
        "The decimal mark or date format that each column had in the last file. Each load updates it, so "
        "you need not edit it.",
    )
    headers: dict[str, str] = setting(
        {},
        "How the last file spelt a column's name, if that differs from the name under `columns`. Each load "
        "updates it, so you need not edit it.",
    )
    ranges: dict[str, tuple[float | None, float | None]] = setting(
        {},
        "The lowest and highest valid value of a numeric column, such as {tenure: [0, 600]}. A value "
        "outside the range, such as -999, is treated as missing.",
    )
    keep: list[str] = setting(
        [],
        "Columns to train on even though they would be left out automatically, because they seem to give "
        "away the outcome, look like an id, or are constant.",
    )
    max_row_change: float = setting(
        0.3,
        "How much the number of rows may differ from the previous month's, as a share (0.3 is 30%). A "
        "larger change suggests an incomplete extract, and needs --confirm.",
        gt=0,
    )

    keep_months: int | None = setting(
        None,
        "For how many months to keep the subscribers' rows, such as 24. Each monthly run drops older rows "
        "and files for good, but keeps reports, totals and models. If it is empty, nothing is dropped.",
        ge=1,
        le=1200,
    )
    formulas: dict[str, Annotated[str, AfterValidator(check_formula)]] = setting(
        {},
        "Your own attributes, each a number or a condition that is computed from the columns. An example is "
        "{fee_per_gb: monthly_fee / data_gb, is_new: tenure < 6}. Stored months need no reload.",
    )
    trends: bool | None = setting(
        None,
        "Set this to true to add attributes that compare each column with the same subscriber's earlier "
        "months, such as a fall in usage.",
    )
    eligible: str | None = setting(
        None,
        "A condition, such as spend > 0, that limits the models, the metrics and the target list to the "
        "subscribers who meet it. If it is empty, every subscriber is eligible.",
    )
    value: str | None = setting(
        None,
        "The column with each subscriber's revenue, such as monthly_fee. The report uses it for the "
        "revenue at risk and the revenue kept, but it does not change the target list.",
    )
    tenure: str | None = setting(
        None,
        "The column that says when each subscriber joined, as a date or as their months so far. `churn "
        "cohorts` uses it, and looks for such a column if this is empty.",
    )
    currency: str | None = setting(
        None, "The currency of the revenue and the costs, such as EUR. It is shown beside every sum of money."
    )
    household: str | None = setting(
        None,
        "The column that identifies a household with several subscriptions. Each household is listed at "
        "most once, and is never split between the training set and the test set.",
    )
    logs: dict[str, LogSettings] = setting(
        {},
        "The event logs that `churn events` has loaded, with the type of each column. Set a column to "
        "ignore to keep it out of the models.",
    )
    joins: dict[str, JoinSettings] = setting(
        {},
        "The tables that `churn join` has loaded, and how each is read. Their columns are listed under "
        "`columns`. To remove a table, use `churn join --remove`.",
    )
    names: dict[str, DisplayName] = setting(
        {},
        "Readable names and units for columns, formulas and logs, which the report and the reasons use. An "
        "example is {arpu: {en: monthly spend, zh: 月消费, unit: EUR}}.",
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
                raise SettingsError("warehouse_range_of_no_number", column=name)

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
            raise InputError("warehouse_unknown_attribute", column=name)
        return self.columns[spelling]


def source_of(name: str) -> str:
    """Return an attribute's column name in SQL, which is the same in every month, model and engine."""
    return "a_" + hashlib.sha256(name_key(name).encode()).hexdigest()[:12]
