import html
import re

import numpy as np
import pandas as pd
import pytest

from c45core import C45Classifier, Scorecard, UpliftTree
from c45core.tree.jupyter import MAX_ROWS, Table

NAME, VALUE, OFFER = "<img src=x> 套餐", "<script>", "<b>gift</b>"


def shown(estimator):
    page = estimator._repr_mimebundle_(include=None, exclude=None)["text/html"]
    assert set(re.findall(r"</?(\w+)", page)) <= {"p", "code", "table", "thead", "tbody", "tr", "th", "td"}
    return html.unescape(page)


@pytest.mark.parametrize("estimator", [C45Classifier(), Scorecard(), UpliftTree(control="<none>")], ids=repr)
def test_it_shows_the_fitted_model_and_users_text_stays_text(estimator):
    assert "not fitted" in shown(estimator)
    row = np.arange(2000)
    frame = pd.DataFrame({NAME: np.where(row % 2, VALUE, "plain")})
    offers = np.where(row % 4 < 2, OFFER, "<none>")
    is_uplift = isinstance(estimator, UpliftTree)
    left = (row % 2 == 1) & (row % 8 != 1) & ~(is_uplift & (offers == OFFER))
    text = shown(estimator.fit(frame, left, **({"offer": offers} if is_uplift else {})))
    assert f"{NAME} = " in text
    assert (f"{OFFER} keeps" if is_uplift else "probability of True") in text


def test_a_tree_of_many_classes_names_the_likeliest():
    tree = C45Classifier().fit(pd.DataFrame({"x": [*"abc"] * 4}), ["<i>", "two", "three"] * 4)
    assert "x = a</td><td>4</td><td><i>: 100.0%" in shown(tree)


def test_a_long_table_is_cut_and_says_so():
    page = Table(["rule"], [["x"]] * (MAX_ROWS + 7)).to_html()
    assert page.count("<td") == MAX_ROWS + 1
    assert "7 more rows" in page
