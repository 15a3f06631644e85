"""A refused setting is named, with the place that set it and a remedy, in both languages."""

import re

import pytest

from c45core.errors import InputError
from c45core.wording import sentences
from c45core.workspace.folder import Workspace
from c45core.workspace.settings_errors import PATTERN_REMEDIES, REMEDIES


@pytest.fixture
def refusal(tmp_path):
    def refusal(text, flags=None):
        (tmp_path / "churn.yml").write_text(text)
        with pytest.raises(InputError) as raised:
            _ = Workspace(tmp_path, flags).settings
        return raised.value

    return refusal


@pytest.mark.parametrize(
    ("text", "english", "chinese"),
    [
        ("training: {window: six}", "`training.window` is not valid. Give a whole number", "请填写整数"),
        ("training: {window: 0}", "Give a number of at least 1.", "不小于 1 的数"),
        ("training: {window: }", "cannot be empty", "不能为空"),
        ("training: quick", "`name: value` pairs", "逐行缩进"),
        ("campaign: {control_share: 10%}", "write 0.1 for 10%", "10% 应写作 0.1"),
        ("campaign: {control_share: 10}", "Give a number of at most 0.5.", "不大于 0.5 的数"),
        ("campaign: {include: region}", "Give a list in square brackets", "用方括号填写列表"),
        ("campaign: {size: many}", "Give a count such as 500", "请填写人数"),
        ("campaign: {offers: {gift: {cots: 3}}}", "Did you mean `cost`?", "是否想写 `cost`？"),
        ("outcomes: {max_jump: 1}", "Give a number above 1.", "大于 1 的数"),
        ("language: fr", "Give one of `en`, `zh`.", "以下取值之一：`en`, `zh`。"),
        ("data: {trends: perhaps}", "Give `true` or `false`.", "`true` 或 `false`"),
        ("data: {label: [a, b]}", "Give a single piece of text", "一段文本"),
        ("data: {ranges: {age: [0]}}", "`data.ranges.age` is not valid. Give the lowest", "最小值和最大值"),
        ("data: {reading: {delimiter: tab}}", "at most 1 character.", "最多填写 1 个字符"),
        ("data: {names: {fee: {units: EUR}}}", "Did you mean `unit`?", "是否想写 `unit`？"),
        ("deliver: {table: calls}", "`deliver` needs `url`", "`deliver` 缺少 `url`"),
        ("deliver: {url: 'sqlite:///a.db', table: crm.}", "Name the table to write", "要写入的表"),
    ],
)
def test_a_complaint_gives_its_remedy_in_both_languages(refusal, text, english, chinese):
    error = refusal(text)
    assert re.match(r"In \S+churn\.yml: ", str(error)) and english in str(error)
    assert chinese in error.message.worded("zh") and "Give" not in error.message.worded("zh")


def test_every_remedy_has_a_sentence():
    assert {*REMEDIES.values(), *PATTERN_REMEDIES.values()} <= sentences("en").keys()


@pytest.mark.parametrize(
    "text", ["source: postgresql://me:hunter2@host/db", "schedule: {notify: 'https://hooks/hunter2'}"]
)
def test_a_refused_value_is_not_repeated(refusal, text):
    assert "hunter2" not in str(refusal(text))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("campaign: {value_column: fee}", "`campaign` is not valid. `value_column` ranks"),
        ("campaign: {contact_cost: 2}", "`offer_cost`, `contact_cost` and `acceptance_rate` are of no use"),
    ],
)
def test_a_conflict_within_the_file_is_not_blamed_on_a_flag_or_a_variable(refusal, monkeypatch, text, fault):
    monkeypatch.setenv("CHURN_MODELS", "c45")
    assert f"churn.yml: {fault}" in str(refusal(text, {"campaign": {"min_votes": "1"}}))


def test_a_flag_that_conflicts_with_the_file_says_so(refusal):
    error = refusal("outcomes: {source: label}", {"outcomes": {"silent_months": 2}})
    assert str(error).startswith("The flags that you gave conflict") and "silent_months" in str(error)
