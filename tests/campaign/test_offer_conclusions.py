"""Each offer gets one conclusion, whatever its campaigns and the uplift tree say."""

from types import SimpleNamespace

import pytest

from c45core.campaign.effect import Arms, compare_arms
from c45core.campaign.offer_conclusions import offer_conclusions
from c45core.campaign.returns import Estimate, Return, Returns
from c45core.tree.model import Attribute, Cut, Node, Tree
from c45core.uplift.model import Effect, EffectTree
from c45core.wording import Message
from flows.display.campaigns import returns_summary

KEEPS, HARMS = Arms(9_000, 900, 1_000, 200), Arms(9_000, 2_700, 1_000, 200)
UNCLEAR, USELESS = Arms(90, 15, 10, 2), Arms(90_000, 18_000, 10_000, 2_000)
GAIN, LOSS, EITHER = Estimate(50, 10, 90), Estimate(-50, -90, -10), Estimate(20_546, -42_165, 83_257)


def returns_of(**offers):
    results = {
        offer: Return(compare_arms([arms]), Estimate(0, 0, 0), net, None, net, None)
        for offer, (arms, net) in offers.items()
    }
    first = next(iter(results.values()))
    return Returns(
        {"2026-01": first}, first, results, results, None, 12, Message("span_months", {"months": 12})
    )


def uplift_of(*falls):
    """Return a model whose root and two leaves have these effects, each with a standard error of 0.02."""
    nodes = (Node((), (), 1, Cut(0, 5), (1, 2)), Node((), ()), Node((), ()))
    effects = tuple((Effect(fall, 0.02, fall, 500, 50, 500, 50),) for fall in falls)
    tree = EffectTree(Tree("ranking", (Attribute("debt"),), (0, 1), nodes), ("data",), effects)
    return SimpleNamespace(study=SimpleNamespace(tree=tree))


@pytest.mark.parametrize(
    ("campaigns", "falls", "verdict", "words"),
    [
        (None, None, "untried", "no results"),
        ((UNCLEAR, EITHER), None, "unproven", "Not proven yet"),
        ((KEEPS, GAIN), None, "pays", "about 50 after costs"),
        (
            (KEEPS, EITHER),
            None,
            "keeps",
            "about 10 of every 100 subscribers who are offered it. That it pays is not",
        ),
        ((KEEPS, LOSS), None, "loses_money", "cheaper"),
        ((HARMS, LOSS), None, "harms", "Stop making it"),
        ((USELESS, None), None, "no_effect", "Replace it"),
        (None, (0.08, 0.08, 0.08), "keeps", "about 8 of"),
        ((UNCLEAR, EITHER), (0.01, 0.2, 0), "keeps_some", "about 20 of"),
        ((HARMS, None), (-0.05, 0.1, -0.1), "keeps_some", "only some"),
        (None, (-0.02, 0, -0.1), "harms", "about 10 of"),
    ],
)
def test_the_evidence_is_reconciled(campaigns, falls, verdict, words):
    returns, uplift = campaigns and returns_of(data=campaigns), falls and uplift_of(*falls)
    (conclusion,) = offer_conclusions(["data"], returns, uplift)
    assert conclusion.verdict == verdict and words in str(conclusion.message)
    assert conclusion.message.worded("zh").startswith("data：")


def test_the_best_offer_comes_first():
    returns = returns_of(gift=(HARMS, LOSS), data=(KEEPS, GAIN))
    assert [one.offer for one in offer_conclusions(["gift", "pen", "data"], returns, None)] == [
        "data",
        "pen",
        "gift",
    ]


def test_a_return_whose_range_includes_zero_is_not_proven():
    line = dict(returns_summary(returns_of(data=(KEEPS, EITHER)), ["2026-01"]).facts)["return"]
    assert line.endswith("Not proven yet: the net return could be anywhere from -42,165 to 83,257.")
