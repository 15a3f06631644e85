import duckdb
import pytest

from c45core.errors import InputError
from c45core.warehouse.conditions import Condition, check_condition

KINDS = {"Day Mins": "number", "calls": "number", "plan": "text", "ignored": None, "消费": "number"}
SOURCES = dict(zip(KINDS, "abcde", strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"day mins" > 2 * CALLS', True),
        ("not (calls between 1 and 3) or plan in ('x', 415)", True),
        ("plan = 415 and 消费 is null", True),
        ("plan is not null and calls not in (2, -1)", False),
        ("plan = 'it''s; drop table x -- '", False),
        ("calls / (calls - 2) > 0", None),
        ("ignored = 'x'", True),
    ],
)
def test_a_condition_is_evaluated_under_the_warehouses_names(text, expected):
    sql = Condition(text, KINDS, SOURCES.get).sql
    row = "select 5.0 as a, 2.0 as b, '415' as c, 'x' as d, null::double as e"
    assert duckdb.sql(f"select {sql} from ({row})").fetchall() == [(expected,)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cals > 0", "names 'cals'.*Did you mean 'calls'"),
        ("plan = basic", "single quotes"),
        ("calls > (select 1)", "a subquery"),
        ("plan in (select c from scores)", "a subquery"),
        ("plan in scores", "not allowed"),
        ("length(read_text('a.txt')) > 0", "not allowed"),
        ("scores.calls > 0", "not allowed"),
        ("calls > 0; drop table scores", "cannot be read"),
        ("calls >", "cannot be read at character"),
        ("calls", "is a number where a comparison"),
        ("calls > 'many'", "is a text value where a number"),
        ("plan + 1 > 2", "is a text value where a number"),
    ],
)
def test_anything_else_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Condition(text, KINDS, SOURCES.get)


def alternatives(count):
    return " or ".join(f"calls = {number}" for number in range(count))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (alternatives(1000), "more than 500"),
        (alternatives(1000).replace(" or ", " and "), "more than 500"),
        (alternatives(50_000), "longer than"),
        ("(" * 1000 + "calls > 1" + ")" * 1000, "nested too deeply"),
        ("not " * 1000 + "calls > 1", "cannot be read|nested too deeply"),
        ("calls" + " + 1 - 1" * 400 + " > 1", "nested too deeply"),
        ("calls" + " is null" * 400, "nested too deeply"),
        ("date(" * 24 + "calls" + ")" * 24, "not allowed"),
        ("array[" * 30 + "1" + "]" * 30, "not allowed"),
    ],
    ids=["or", "and", "length", "brackets", "not", "sum", "is", "types", "arrays"],
)
def test_a_condition_past_a_limit_is_refused_in_a_short_message_that_quotes_it(text, message):
    with pytest.raises(InputError, match=message) as refusal:
        check_condition(text)
    assert text[:50] in str(refusal.value) and len(str(refusal.value)) < 600


@pytest.mark.parametrize(
    "text",
    [
        alternatives(500),
        "(calls > 0 and " * 25 + "calls > 1" + ")" * 25,
        "calls" + " + 1 - 1" * 45 + " > 1",
        f"plan in ({', '.join(map(str, range(5000)))})",
    ],
    ids=["or", "brackets", "sum", "list"],
)
def test_a_condition_at_a_limit_is_evaluated(text):
    sql = Condition(text, KINDS, SOURCES.get).sql
    assert duckdb.sql(f"select {sql} from (select 2.0 as b, '415' as c)").fetchall() == [(True,)]
