"""What the product says in each language: the rules, the reasons and the report."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ruamel.yaml import YAML

Language = Literal["en", "zh"]
Severity = Literal["info", "advice", "warning", "error"]

# One folder for each language, with one file for each subject. A key is unique across the files.
FOLDER = Path(__file__).with_name("report") / "wording"


@cache
def sentences(language: Language) -> dict[str, str]:
    files = sorted((FOLDER / language).glob("*.yml"))
    return dict(YAML(typ="safe").load("".join(file.read_text(encoding="utf-8") for file in files)))


def say(language: Language, key: str, /, **values: object) -> str:
    return sentences(language)[key].format(**values)


@dataclass(frozen=True)
class Message:
    """Something to tell the user, kept as data so that it can be stored and worded in either language.

    Its values are column names, places and counts. They are never a subscriber's id or a cell.
    """

    key: str
    values: dict[str, Any] = field(default_factory=dict, hash=False)
    severity: Severity = "warning"

    def worded(self, language: Language) -> str:
        return say(language, self.key, **self.values)

    def __str__(self) -> str:
        return self.worded("en")
