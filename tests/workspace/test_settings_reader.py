"""A settings file that cannot be read is refused by name, whatever it would expand to."""

import pytest

from c45core.errors import InputError
from c45core.workspace.settings_reader import read_settings


def nested_aliases(value):
    """Twelve lines, each of which repeats the one before it nine times."""
    lines = [f"a{level}: &a{level} " + value(f"*a{level - 1}") for level in range(1, 12)]
    return "\n".join(["a0: &a0 {x: 1}", *lines])


FAULTS = {
    "mappings": (
        nested_aliases(lambda alias: f"{{{', '.join(f'k{n}: {alias}' for n in range(9))}}}"),
        "aliases",
    ),
    "lists": (nested_aliases(lambda alias: f"[{', '.join([alias] * 9)}]"), "aliases"),
    "merges": (nested_aliases(lambda alias: f"{{<<: [{', '.join([alias] * 9)}]}}"), "aliases"),
    "long text": (f"a: &a {'x' * 10_000}\nb: [{', '.join(['*a'] * 300)}]", "aliases"),
    "mapping in itself": ("data: &data {names: *data}", "alias"),
    "list in itself": ("data: {exclude: &list [*list]}", "alias"),
    "merged with itself": ("data: &data {<<: *data}", "alias"),
    "indents": ("".join(f"{' ' * level}a:\n" for level in range(600)), "levels deep"),
    "brackets": ("data: " + "[" * 100 + "]" * 100, "levels deep"),
    "size": ("# note\n" * 400_000, "larger than"),
    "date": ("language: 2026-13-01", "quotes"),
    "tag": ("language: !!bool perhaps", "quotes"),
}


@pytest.mark.parametrize(("text", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_file_without_end_is_refused_by_name(tmp_path, text, cause):
    (path := tmp_path / "churn.yml").write_text(text)
    with pytest.raises(InputError, match=rf"churn\.yml .*{cause}"):
        read_settings(path, ())


def test_ordinary_aliases_are_read(tmp_path):
    (path := tmp_path / "churn.yml").write_text("a: &fee {unit: EUR}\nb: *fee\nc: {<<: *fee, en: No}")
    assert read_settings(path, ()) == {
        "a": {"unit": "EUR"},
        "b": {"unit": "EUR"},
        "c": {"unit": "EUR", "en": "No"},
    }
