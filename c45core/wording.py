"""The sentences of the rules, reasons, warnings and report in each language, and the one message type."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal, Self

from ruamel.yaml import YAML

Language = Literal["en", "zh"]
Severity = Literal["info", "advice", "warning", "error"]

# One folder for each language, with one file for each subject. A key is unique across the files.
FOLDER = Path(__file__).with_name("report") / "wording"
MESSAGE_SEPARATORS = {"en": "; ", "zh": "；"}


@cache
def sentences(language: Language) -> dict[str, str]:
    files = sorted((FOLDER / language).glob("*.yml"))
    return dict(YAML(typ="safe").load("".join(file.read_text(encoding="utf-8") for file in files)))


def say(language: Language, key: str, /, **values: object) -> str:
    return sentences(language)[key].format(**values)


@dataclass(frozen=True)
class Message:
    """Something to tell the user, kept as data so that it can be stored and worded in either language.

    Its values are column names, places, counts, and other messages alone or in a list. They are never a
    subscriber's id or a cell.
    """

    key: str
    values: dict[str, Any] = field(default_factory=dict, hash=False)
    severity: Severity = "warning"

    def __post_init__(self) -> None:
        # A message that is read from a stored document has its nested messages as plain dicts.
        object.__setattr__(self, "values", {name: _restored(value) for name, value in self.values.items()})

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def worded(self, language: Language) -> str:
        values = {name: _worded(value, language) for name, value in self.values.items()}
        return say(language, self.key, **values)

    def __str__(self) -> str:
        return self.worded("en")


def _restored(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_restored(item) for item in value]
    return Message(**value) if isinstance(value, dict) and "key" in value else value


def _worded(value: Any, language: Language) -> Any:
    if isinstance(value, list):
        return MESSAGE_SEPARATORS[language].join(str(_worded(item, language)) for item in value)
    return value.worded(language) if isinstance(value, Message) else value
