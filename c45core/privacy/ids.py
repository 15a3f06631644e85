"""Finding subscribers' ids in text, and replacing them."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from c45core.reading.cells import FORMULA
from c45core.warehouse.erased import is_distinctive, stand_in

IDS_PER_PATTERN = 1_000  # With many more, RE2 outgrows its memory and falls back to a slow search.
_PADDING = re.compile(r"^[\s\0\ufeff\u200b]+|[\s\0\ufeff\u200b]+$")
_WRAPPED_FOR_EXCEL = re.compile(r'="(.*)"')


def exact_id(cell: str) -> str:
    """Return a cell's id as the loaders read it."""
    text = _PADDING.sub("", cell)
    return wrapped[1] if (wrapped := _WRAPPED_FOR_EXCEL.fullmatch(text)) else text


class Search:
    """Looks for many ids at once. `replacements` has each id, with the text that replaces it."""

    def __init__(self, replacements: Mapping[str, str]) -> None:
        self._replacements = replacements
        escaped = [*map(re.escape, sorted(replacements))]
        chunks = (escaped[at : at + IDS_PER_PATTERN] for at in range(0, len(escaped), IDS_PER_PATTERN))
        self.patterns = [f"(?:^|[^0-9A-Za-z])(?:{'|'.join(chunk)})(?:$|[^0-9A-Za-z])" for chunk in chunks]

    def positions(self, texts: pa.Array) -> list[int]:
        """Return the positions of the texts that may hold an id. This is quick, and misses none."""
        matches = (pc.match_substring_regex(texts, pattern) for pattern in self.patterns)
        return sorted({at for match in matches for at in pc.indices_nonzero(match).to_pylist()})

    def replace(self, text: str) -> str:
        if not self._replacements:
            return text
        return self._whole_id.sub(lambda match: self._replacements[match[0]], text)

    @cached_property
    def _whole_id(self) -> re.Pattern[str]:
        """A-1234 is no mention of the id 1234, and neither is 0.1234."""
        ids = "|".join(map(re.escape, sorted(self._replacements, key=len, reverse=True)))
        return re.compile(rf"(?<!\w)(?<!\w[-.@/])(?:{ids})(?!\w|[-.@/]\w)", re.ASCII)


@dataclass(frozen=True)
class ErasedIds:
    ids: frozenset[str]
    key: str
    encodings: tuple[str, ...] = ("utf-8",)  # that a text file may have

    def named_by(self, cell: str) -> str | None:
        """Return the erased id in a cell of a column of ids."""
        text = exact_id(cell)
        if text not in self.ids and text.startswith("'") and re.search(FORMULA, text[1:]):
            text = text[1:]  # Our own files put an apostrophe before a formula.
        return text if text in self.ids else None

    @cached_property
    def anywhere(self) -> Search:
        return Search(dict.fromkeys(self.ids, ""))

    @cached_property
    def mentions(self) -> Search:
        """Finds the ids that are recognisable outside a column of ids."""
        return Search({each: stand_in(self.key, each) for each in self._distinctive})

    @cached_property
    def anywhere_in_bytes(self) -> Search:
        """Like `anywhere`, for a file's bytes that were decoded as Latin-1."""
        return Search(self._spellings(self.ids))

    @cached_property
    def mentions_in_bytes(self) -> Search:
        return Search(self._spellings(self._distinctive))

    @property
    def has_long_numbers(self) -> bool:
        """Whether a column of numbers can hold one of the ids recognisably."""
        return any(map(str.isdigit, self._distinctive))

    @cached_property
    def _distinctive(self) -> Collection[str]:
        return [*filter(is_distinctive, self.ids)]

    def _spellings(self, ids: Iterable[str]) -> dict[str, str]:
        return {
            spelt.decode("latin-1"): stand_in(self.key, each)
            for each in ids
            for text in (each, each.replace('"', '""'))
            for encoding in self.encodings
            if (spelt := text.encode(encoding, "replace")).decode(encoding) == text
        }
