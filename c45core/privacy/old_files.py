"""Deleting the files that hold subscribers' rows of old months. Reports stay."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from c45core.errors import InputError
from c45core.privacy.files import files_under
from c45core.reading.folders import is_extract
from c45core.reading.partitions import month_in_path

_ARRIVAL = re.compile(r"(\d{4})(\d\d)\d\dT.*")


def delete_old_outputs(folders: Iterable[Path]) -> int:
    """Delete the tables in the folders of dropped months, and return their number."""
    return _delete([path for folder in folders for path in files_under(folder) if is_extract(path)])


def delete_old_inputs(folder: Path, first: str) -> int:
    """Delete each file whose name, or else whose arrival, shows that it is older than the month `first`."""
    count = _delete(
        [path for path in files_under(folder) if any(month < first for month in _months(folder, path))]
    )
    # The reason for a rejection may quote a row of the files that are gone.
    reasons = [why for why in folder.glob("*/why.txt") if [*files_under(why.parent)] == [why]]
    count += _delete(reasons)
    for empty in sorted(folder.rglob("*"), reverse=True) if count else ():
        with suppress(OSError):
            empty.rmdir()
    return count


def _months(folder: Path, path: Path) -> Iterator[str]:
    names = path.relative_to(folder).parts
    if arrival := _ARRIVAL.fullmatch(names[0]):
        yield f"{arrival[1]}-{arrival[2]}"
    with suppress(InputError):  # The name has several months.
        yield from filter(None, [month_in_path(names[1 if arrival else 0 :][::-1])])


def _delete(paths: list[Path]) -> int:
    for path in paths:
        path.unlink(missing_ok=True)
    return len(paths)
