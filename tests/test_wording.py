"""Every sentence exists in both languages, and every call gives the values that its sentence needs."""

import ast
import re
import string
from collections import Counter
from pathlib import Path

import pytest

import c45core
import flows
from c45core.errors import InputError
from c45core.wording import Message, say, sentences

SOURCES = [path for package in (c45core, flows) for path in Path(package.__file__).parent.rglob("*.py")]
ERRORS = {
    "InputError",
    "SettingsError",
    "ServiceError",
    "DatabaseOutage",
    "BusyError",
    "ForeignModelError",
    "CustomModelError",
    "NothingToCompareError",
    "NotFoundError",
    "NotEnoughDataError",
}


def placeholders(sentence, with_plurals=True):
    fields = string.Formatter().parse(sentence)
    return {name for _, name, form, _ in fields if name and (with_plurals or "|" not in form)}


def calls():
    """Yield the place, the first argument, and the names of the values, or None if those are computed."""
    for path in SOURCES:
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if not (isinstance(call, ast.Call) and call.args):
                continue
            name = getattr(call.func, "id", None)
            if name in {*ERRORS, "tr"}:
                names = [keyword.arg for keyword in call.keywords]
            elif name == "Message":
                values = call.args[1] if call.args[1:] else ast.Dict([], [])
                names = [getattr(key, "value", None) for key in getattr(values, "keys", [None])]
            else:
                continue
            key = call.args[0]
            for choice in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
                yield f"{path.name}:{call.lineno}", choice, None if None in names else set(names)


def test_both_languages_have_every_sentence_with_the_same_placeholders():
    english, chinese = (
        {key: placeholders(text, with_plurals=False) for key, text in sentences(each).items()}
        for each in ("en", "zh")
    )
    assert english == chinese


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_key_is_defined_twice(language):
    files = (Path(c45core.__file__).parent / "wording" / language).glob("*.yml")
    keys = Counter(key for file in files for key in re.findall(r"(?m)^([\w-]+):", file.read_text("utf-8")))
    assert [key for key, count in keys.items() if count > 1] == []


def test_every_call_names_a_sentence_and_gives_its_values():
    faults = []
    for place, key, names in calls():
        if isinstance(key, ast.JoinedStr) and " " in ast.unparse(key).partition("{")[0]:
            faults.append((place, "free text"))
        if isinstance(key, ast.Constant):
            sentence = sentences("en").get(key.value)
            if sentence is None or (names is not None and not placeholders(sentence) <= names):
                faults.append((place, key.value))
    assert faults == []


def test_a_count_chooses_the_singular_or_the_plural(monkeypatch):
    monkeypatch.setitem(sentences("en"), "example", "{count:,} {count:row is|rows are} blank")
    assert [say("en", "example", count=count) for count in (1, 1200)] == [
        "1 row is blank",
        "1,200 rows are blank",
    ]


def test_an_error_is_english_in_python_and_keeps_its_quotation_out_of_its_text():
    error = InputError(Message("inbox_empty"), quotation="a cell")
    assert (str(error), error.__notes__) == (say("en", "inbox_empty"), ["a cell"])
    assert error.message.worded("zh") == say("zh", "inbox_empty")
