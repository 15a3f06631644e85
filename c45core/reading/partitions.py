"""What a file's path says of its rows: their month, and partition columns such as `region=North`."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile
from pathlib import Path
from urllib.parse import unquote

from c45core.errors import InputError
from c45core.reading.months import (
    MONTH_KEY,
    MONTH_PART,
    YEAR_PART,
    month_end,
    month_from_parts,
    month_in_name,
    month_of,
    name_matches,
)
from c45core.reading.names import clean_name, find_name

Partitions = dict[str, str | None]  # by key, the outermost folder first

_PARTITION = re.compile(r"([^=]*[^=\s])=([^=]*)")
_NULL_PARTITIONS = ("__HIVE_DEFAULT_PARTITION__", "")
_DAY_KEY = re.compile(
    r"(p|part|partition|event|data|stat|biz)?(dt|ds|date|day)|pt|ym|dd|hour|hr|hh|minute|日期|日"
)
_DAY_IN_NAME = re.compile(
    r"(?<!\d)(?:19|20)\d\d[-._]?[01]\d[-._]?(?P<day>[0-3]\d)(?P<time>[-_T ]\d\d[-:.]?\d\d[-:.]?\d\d)?(?!\d)"
)


def is_partition(folder: str) -> bool:
    return _PARTITION.fullmatch(folder) is not None


def enclosing_partitions(folder: Path) -> tuple[str, ...]:
    """Return the names of a folder and of those above it, for as long as they are partition folders."""
    return tuple(takewhile(is_partition, folder.parts[::-1]))


def partitions_of(folders: Sequence[str]) -> Partitions:
    """Return the keys and values of a file's partition folders. `folders` has the nearest first."""
    matches = filter(None, map(_PARTITION.fullmatch, folders[::-1]))
    return {
        clean_name(unquote(match[1])): None if match[2] in _NULL_PARTITIONS else unquote(match[2])
        for match in matches
    }


def partition_columns(
    partitions: Partitions, header: Iterable[str] = (), named: Sequence[str] = ()
) -> Partitions:
    """Return the partitions that become columns of a file. The file's own column of that name wins.

    A calendar partition, such as `dt` or `year`, only says where rows are filed. It would be a useless
    attribute, so it becomes a column only if a setting has `named` it.
    """
    header = list(header)
    absent = {key: value for key, value in partitions.items() if not find_name(key, header)}
    wanted = {key for key, value in absent.items() if find_name(key, named) or not _is_calendar(key, value)}
    if any(name_matches(MONTH_PART, key) and not month_of(absent[key] or "") for key in wanted):
        wanted |= {key for key in absent if name_matches(YEAR_PART, key)}
    return {key: value for key, value in absent.items() if key in wanted}


def month_in_path(names: Sequence[str]) -> str | None:
    """Return the month that a file's name or its folders give. `names` has the nearest first."""
    if month := _partition_month(partitions_of(names[1:])):
        return month
    for position, name in enumerate(names):
        if month := month_in_name(name):
            return _reconcile_with_folders(month, name, names[position + 1 :])
    nested = (month_from_parts(year, month) for month, year in pairwise(names[1:]))  # such as 2026/03/
    return next(filter(None, nested), None)


def _is_calendar(key: str, value: str | None) -> bool:
    is_time = value is None or value.isdigit() or bool(month_of(value) or month_from_parts("2000", value))
    return is_time and any(
        name_matches(pattern, key) for pattern in (MONTH_KEY, YEAR_PART, MONTH_PART, _DAY_KEY)
    )


def _partition_month(partitions: Partitions) -> str | None:
    def values(pattern: re.Pattern[str]) -> list[str]:
        return [value for key, value in partitions.items() if value and name_matches(pattern, key)]

    pairs = (month_from_parts(year, month) for year in values(YEAR_PART) for month in values(MONTH_PART))
    return next(filter(None, (*map(month_of, values(MONTH_KEY)), *pairs)), None)


def _reconcile_with_folders(month: str, name: str, outer: Sequence[str]) -> str:
    """The nearest name gives the month, unless it is an export date and a folder names an earlier month."""
    stamp, partition = _DAY_IN_NAME.search(name), _PARTITION.fullmatch(name)
    is_export_day = stamp and (stamp["time"] or int(stamp["day"]) != month_end(month).day)
    is_attribute = partition and not _is_calendar(partition[1], partition[2])
    if not (is_export_day or is_attribute):
        return month
    try:
        other = month_in_path(("", *outer)) or month
    except InputError:  # A folder such as 2026-01_to_2026-06 names no one month.
        return month
    if is_export_day and other < month:
        return other
    if is_attribute and not is_export_day and other != month:
        raise InputError("read_folders_disagree", folder=name, month=month, other=other)
    return month
