"""Months, which are the text `YYYY-MM` everywhere."""

import calendar
import re
import unicodedata
from datetime import date

from c45core.errors import InputError

_ENGLISH = "january february march april may june july august september october november december"
MONTH_NAMES = _ENGLISH.split()

# Names of columns and partition folders, without spaces and underscores, that may give the month.
MONTH_KEY = re.compile(
    r"(snapshot|extract|report|reporting|billing|bill|stat|data|asof|year)?(month|period)(id)?"
    r"|(snapshot|extract|asof)(date)?|yyyymm|(统计|数据|账单)?(月份|年月|账期|帐期)|mes|mês|mois|monat"
)
YEAR_PART = re.compile(r"year|yr|yyyy|年|年份|年度|jahr|año|ano|année")
MONTH_PART = re.compile(r"month|mon|mth|mm|月|月份|monat|mes|mês|mois")
# Spark's random names, and the query ids of Athena and Trino, which begin with the day of the query.
_GENERATED_NAME = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{8}_\d{6}_\d{5}_[a-z\d]{5}")

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NAME = "(?P<month>" + "|".join([*MONTH_NAMES, "sept", *(name[:3] for name in MONTH_NAMES)]) + ")"
_TIME = r"(?:[ t]\d{1,2}:\d\d.*)?"
_DAY = r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH = r"(?P<month>0?[1-9]|1[0-2])"
_IN_NAMES = (
    rf"{_YEAR}\s*[-/._年]\s*{_MONTH}(?:\s*[-/._月]\s*{_DAY}日?|月份?)?",
    rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])?",
    rf"(?:{_DAY}|(?<![a-z])){_NAME}[-/._ ]*{_YEAR}",
    rf"{_YEAR}[-/._ ]*{_NAME}(?![a-z])",
)
_IN_CELLS = (
    *_IN_NAMES,
    rf"{_MONTH}[-/.]{_YEAR}",
    rf"{_DAY}[-. ]+{_NAME}[-., ]+{_YEAR}",
    rf"{_NAME}[. ]+{_DAY}[, ]+{_YEAR}",
)


def name_matches(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.fullmatch(re.sub(r"[\s_-]", "", _plain(name))) is not None


def month_of(text: str) -> str | None:
    """Return the month of `2026-03`, `202603`, `2026/3`, `2026年3月` or a date that has one reading."""
    text = _plain(text).removesuffix(".0")
    matches = (re.fullmatch(pattern + _TIME, text) for pattern in _IN_CELLS)
    return next((_month(match) for match in matches if match), None)


def parse_month(text: str) -> str:
    month = month_of(text)
    if month is None:
        raise InputError("read_not_a_month", text=text)
    return month


def month_in_name(file_name: str) -> str | None:
    """Return the month in a file's name. A name with two different months is refused."""
    name = _GENERATED_NAME.sub("", _plain(file_name))
    # 31.03.2026 and 03-2026 count only where no year leads, and 03.04.2026 has two readings.
    year_last = (
        rf"(?:1[3-9]|2\d|3[01])[-._]{_MONTH}[-._]{_YEAR}",
        rf"{_MONTH}[-._](?:1[3-9]|2\d|3[01])[-._]{_YEAR}",
        rf"(?<!\d[-._])(?<![a-z])(?P<month>0[1-9]|1[0-2])[-._]{_YEAR}",
    )
    for patterns in (_IN_NAMES, year_last):
        months = {
            _month(match) for pattern in patterns for match in re.finditer(rf"(?<!\d){pattern}(?!\d)", name)
        }
        if len(months) > 1:
            raise InputError("read_months_in_name", source=file_name, months=", ".join(sorted(months)))
        if months:
            return months.pop()
    return None


def month_from_parts(year: str, month: str) -> str | None:
    """Return the month of two cells such as `2013` and `6`, `2013年` and `06月`, or `2013` and `June`."""
    year, month = (re.sub(r"[.,]0+$|\s*(年|月份?)$|\.$", "", _plain(text)) for text in (year, month))
    match = re.fullmatch(f"{_YEAR}-{_MONTH}", f"{year}-{month}") or re.fullmatch(
        f"{_YEAR}-{_NAME}", f"{year}-{month}"
    )
    return match and _month(match)


def add_months(month: str, count: int) -> str:
    year, index = divmod(int(month[:4]) * 12 + int(month[5:]) - 1 + count, 12)
    return f"{year:04d}-{index + 1:02d}"


def month_end(month: str) -> date:
    year, number = int(month[:4]), int(month[5:])
    return date(year, number, calendar.monthrange(year, number)[1])


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().lower()


def _month(match: re.Match[str]) -> str:
    month = match["month"]
    number = int(month) if month.isdigit() else [name[:3] for name in MONTH_NAMES].index(month[:3]) + 1
    return f"{match['year']}-{number:02d}"
