import html
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from c45core.campaign.settings import CampaignSettings
from c45core.evaluation.promotion import decide_promotion
from c45core.evaluation.settings import PromotionSettings
from c45core.models.document import save_model
from c45core.models.settings import CompanionSettings
from c45core.report.charts import label_axis, number_axis, signed_axis
from c45core.report.data import load_report_data
from c45core.report.formatting import Formatter
from c45core.report.page import render_report, write_report
from c45core.report.served import with_list_link
from c45core.report.tree_picture import MAX_LEVELS, draw_tree
from c45core.scorecard.predict import rules_met
from c45core.scores.realised import update_realised
from c45core.tree.model import Attribute, Partition
from c45core.warehouse.contacts import store_contacts
from tests.report.conftest import CALLS, OFFERS, PLAN, RISKY_PLAN, extract, score
from tests.stored_months import unlabelled
from tests.tree.built_trees import build, paper_tree, random_tree, staircase


@pytest.fixture(scope="module")
def page_of(months):
    """Renders the report of a month in a language, once for all tests."""
    render = cache(lambda month, language: render_report(months[month], language))
    return lambda month, language="en": render(month, language)


def sections(data, language="en"):
    return sections_in(render_report(data, language))


def sections_in(page):
    """The text of each section, by its id."""
    matches = re.findall(r'<section id="(\w+)"[^>]*>(.*?)</section>', page, re.DOTALL)
    return {name: " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split()) for name, body in matches}


def test_the_report_opens_with_what_to_do_and_how_last_month_went(months, page_of):
    data = months["2026-03"]
    text, campaign, last = sections_in(page_of("2026-03")), data.current.campaign, data.previous
    shown, _, folded = page_of("2026-03").partition('<details class="fold">')
    assert list(sections_in(shown)) == ["top", "now", "budget", "pay", "last", "who", "lifetime"]
    assert {"warnings", "history", "quality", "models", "drift", "tree"} < set(sections_in(folded))
    assert "Contact 500 of the 2,500 subscribers" in text["top"]
    assert f"about {campaign.expected_leavers:.0f} of them would leave within a month" in text["top"]
    assert f"Do not contact the {campaign.control} in the control group" in text["top"]
    assert f"{last.outcome.churned / 2500:.1%} of the subscribers of February 2026 left" in text["last"]
    assert f"{last.effect.target_churn:.1%} of 500" in text["pay"]
    assert all(offer in text[name] for offer in OFFERS for name in ("top", "now", "offers"))
    for member in ("C4.5 tree", "CART", "Random forest", "GBM", "Blend", "All four"):
        assert member in text["models"]


def test_drift_and_a_fall_are_pointed_out_at_the_top(page_of):
    calm, drifted, fallen = (sections_in(page_of(f"2026-0{number}"))["top"] for number in (2, 3, 4))
    assert "shifted" not in calm
    assert re.search(f"shifted since training, .*{CALLS}", drifted)
    assert "clearly less well" not in drifted
    assert "The scores for March 2026 found leavers clearly less well" in fallen
    assert "Yes, going by its test" in calm and "Yes, with care" in drifted


def test_segments_are_counted_on_held_out_subscribers(months, page_of):
    data = months["2026-02"]
    top = data.model.rules()[0]
    assert top.cases < data.model.tree.nodes[top.rule_id].weight
    text = sections_in(page_of("2026-02"))["segments"]
    assert f"{top.probability:.1%} {top.churners:.0f}/{top.cases:.0f}" in text


def test_known_outcomes_give_no_list_and_no_forecast(page_of):
    text = sections_in(page_of("2026-01"))
    assert "Nobody from this file" in text["top"] and "will leave" not in text["top"]
    assert "Can we trust the model?" in text["top"]
    assert not {"now", "last", "history"} & set(text)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_report_holds_no_id_and_loads_nothing(months, page_of, language):
    for month in months:
        page = page_of(month, language)
        assert not re.search(r"person\d|https?:|url\(|@import|<link|<script|<img", page)
        assert not re.search(r"\b(nan|inf)\b", page)


def test_the_file_has_no_link_that_could_be_dead_and_the_pages_add_one(months):
    address = "http://127.0.0.1:4300/list?month=2026-04"
    page = render_report(months["2026-04"], "en", list_link=address)
    assert address in sections_in(page)["now"]
    assert all(f'id="{target[1:]}"' in page for target in re.findall(r'href="([^"]*)"', page))
    served = with_list_link(page)
    assert '<a href="/list?month=2026-04">Open the list</a>' in served and "127.0.0.1" not in served


def test_the_chinese_page_has_no_english_sentence(page_of):
    text = sections_in(page_of("2026-04", "zh"))
    assert "请联系 2,500 位用户中的 500 位" in text["top"]
    assert "“<b>constant</b>”列" in text["warnings"]
    assert not re.search(r"\b(the|of|and|is)\b", " ".join(text.values()))


def test_a_first_month_without_outcomes(store, tmp_path):
    store.load("2026-01", extract(1, rows=50).drop(columns="left"))
    data = load_report_data(store.db, "2026-01", store.contract, CampaignSettings())
    write_report(tmp_path / "out" / "report.html", data, "en")
    assert "loaded but not scored" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert list(sections(data)) == ["top"]


@pytest.mark.parametrize("mode", ["paper", "c45", "ranking"])
def test_tiny_undated_data_says_that_nothing_was_tested(store, mode):
    rows = {"id": range(12), "plan": list("aaaabbbbcccc"), "left": [0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 1, 1]}
    store.load("tiny", pd.DataFrame(rows))
    text = sections(score(store, store.train(mode=mode), "tiny"))
    assert "too little data to test" in text["top"]
    assert "Not known: the model could not be tested" in text["top"]
    assert "counted in the training set" in text["impure"]
    assert "is the only model" in text["models"]


@pytest.mark.slow
def test_the_tree_alone_with_a_list_that_stops_where_profit_does(store):
    store.load("2026-01", extract(1))
    model = store.train()
    store.load("2026-02", extract(2).drop(columns="left"))
    costs = {"size": 0.9, "value_column": "fee", "acceptance_rate": 0.5}
    data = score(store, model, "2026-02", contact_cost=5, **costs)
    text = sections(data)
    assert f"≈ {data.current.campaign.expected_profit:,.0f}" in text["budget"]
    assert "Returns are not measured" in text["budget"] and "sorted by the expected profit" in text["now"]
    assert "of 2,250 places. It includes only subscribers for whom a contact is expected" in text["now"]
    assert "four" not in text["now"] + text["models"]
    assert "list is empty" in sections(score(store, model, "2026-02", contact_cost=500, **costs))["top"]


def test_a_model_that_found_nothing_says_so(store):
    store.load("2026-01", extract(1).assign(left=extract(2).left))
    model = store.train()
    data = score(store, replace(model, tree=build(model.tree.attributes, (8, 2))), "2026-01")
    text = sections(data)
    assert "not clearly better than picking subscribers at random" in text["top"]
    assert "no sizeable segment" in text["who"]


@pytest.mark.slow
def test_a_suspected_leak_is_named_at_the_top(store):
    frame = extract(1)
    noise = np.random.default_rng(0).normal(size=len(frame))
    store.load("2026-01", frame.assign(old_score=noise + 2 * frame.left))
    assert "uses “old_score”, which may give away" in sections(score(store, store.train(), "2026-01"))["top"]


def test_a_small_tree_is_drawn_whole_and_a_large_one_in_part():
    small = draw_tree(paper_tree(), "en")
    assert [branch.probability for branch in small.diagram[:4]] == pytest.approx([5 / 16, 0.5, 4 / 6, 1])
    assert (len(small.diagram), small.outline) == (9, [])

    large = draw_tree(random_tree(0, 135), "en")
    for branches in (large.diagram, large.outline):
        assert sum(branch.leaves for branch in branches if not branch.is_divided) == large.leaves > 150
        assert sum(branch.closes for branch in branches) == sum(branch.is_divided for branch in branches)
    assert sum(not branch.is_divided for branch in large.diagram) <= 8
    assert not large.is_cut_short


def test_very_deep_and_very_wide_trees_stay_bounded():
    deep = draw_tree(staircase(1000), "en")
    assert (len(deep.outline), deep.leaves, deep.is_cut_short) == (2 * MAX_LEVELS + 1, 1001, True)
    split = Partition(0, tuple((city,) for city in range(40)))
    wide = draw_tree(build([Attribute("city", tuple(range(40)))], [split, *[(1, 1)] * 40]), "en")
    assert (wide.diagram, len(wide.outline)) == ([], 41)


@pytest.mark.parametrize("largest", [0, 0.0007, 0.037, 0.5, 1, 1 + 1e-12, 11.4])
def test_an_axis_reaches_its_largest_value_in_a_few_round_steps(largest):
    axis = number_axis(largest, "{:g}".format)
    assert largest - 1e-9 <= axis.end <= 2 * (largest or 1)
    assert 3 <= len(axis.ticks) <= 6
    assert all(len(label.strip("0.")) <= 2 for _, label in axis.ticks)


@pytest.mark.parametrize(("lowest", "largest"), [(0, 0), (-61_000, 34_000), (-9, -2), (3, 8), (-0.02, 0.3)])
def test_a_signed_axis_covers_its_values_and_has_a_tick_at_zero(lowest, largest):
    axis = signed_axis(lowest, largest, "{:g}".format)
    assert 0 <= axis.share(lowest) <= axis.share(largest) <= 1
    assert (0, "0") in axis.ticks and len(axis.ticks) <= 8


def test_an_axis_of_many_months_names_the_last():
    axis = label_axis([str(month) for month in range(24)])
    assert [label for _, label in axis.ticks] == ["23", "18", "13", "8", "3"]


@pytest.mark.slow
def test_weighted_and_counted_numbers_never_share_a_label(store):
    store.load("2026-01", extract(1))
    plain = store.train(CompanionSettings())
    counted = " ".join(sections(score(store, plain, "2026-01")).values())
    assert ", weighted" not in counted and "weighted totals" not in counted
    store.load("2026-02", unlabelled(frame := extract(2)))
    score(store, plain, "2026-02", size=0.2)
    store_contacts(
        store.db, "2026-02", store.ids(store.rows("from selections where not is_control").subscriber_id)
    )
    store.list_leavers("2026-02", frame.id[frame.left == 1])
    model = store.train(CompanionSettings())
    text, held_out = sections(score(store, model, "2026-02", version="2")), model.evaluation

    assert f"tested on {held_out.rows} subscriber-months that it was not trained on" in text["quality"]
    assert "its targets are left out" in text["quality"]
    assert f"weighted totals: {held_out.weight:.0f}, with" in text["quality"]
    assert f"Everyone {held_out.weight:.0f} {held_out.churn_rate:.1%}" in text["models"]
    assert model.votes.levels[-2].weight >= 0.1 * held_out.weight
    assert "Subscribers, weighted" in text["models"] and "Left, weighted" in text["impure"]


@pytest.mark.slow
def test_a_retrospective_report_shows_no_later_campaign_and_no_drift_in_a_training_month(store):
    store.load("2026-01", extract(1))
    model = store.train()
    store.load("2026-03", unlabelled(frame := extract(3)))
    score(store, model, "2026-03")
    store.list_leavers("2026-03", frame.id[frame.left == 1], confirm=True)
    store.load("2026-04", unlabelled(extract(4)))
    april = score(store, model, "2026-04")
    assert "effect has not been measured" in sections(april)["top"] and april.returns is None
    assert "No extract is stored for 2026-02" in sections(april)["warnings"]
    assert "缺少 2026-02 的数据" in sections(april, "zh")["warnings"]

    store_contacts(
        store.db, "2026-03", store.ids(store.rows("from selections where month = '2026-03'").subscriber_id)
    )
    january = score(store, store.train(), "2026-01", version="2")
    assert load_report_data(store.db, "2026-04", store.contract, CampaignSettings()).returns
    assert january.returns is None
    assert max(drift.psi for drift in january.drift) > 0.2
    assert "shifted" not in sections(january)["top"]


def test_the_top_answers_a_directors_questions(months, page_of):
    data = months["2026-04"]
    top = sections_in(page_of("2026-04"))["top"]
    scoring, at_risk = data.scoring, data.forecast.total.at_risk
    assert f"About {scoring.expected_leavers:,.0f} subscribers will leave within a month" in top
    assert f"between {scoring.expected_low:,} and {scoring.expected_high:,}" in top
    assert f"those who leave within a month would have paid {at_risk:,.0f} over 12 months" in top
    covered = [
        each.scoring.expected_low <= each.outcome.churned <= each.scoring.expected_high
        for each in data.history[1:3]
    ]
    text = sections_in(page_of("2026-04"))
    assert f"right in {sum(covered)} of 2 months" in text["history"]
    assert RISKY_PLAN in text["who"]


@pytest.mark.slow
def test_revenue_at_risk_is_each_value_times_its_risk_among_the_eligible(store):
    store.contract = store.contract.model_copy(update={"eligible": "fee > 20"})
    store.scorecard_rows = 10_000
    store.load("2026-01", extract(1))
    model = store.train()
    store.load("2026-02", unlabelled(frame := extract(2)))
    forecast = score(store, model, "2026-02").forecast
    rows = frame.merge(store.rows("from scores"), left_on="id", right_on="subscriber_id").query("fee > 20")
    at_risk = rows.fee * rows.churn_probability
    assert forecast.total.at_risk == pytest.approx(at_risk.sum())
    assert [each.at_risk for each in forecast.by_leaf.values()] == pytest.approx(
        list(at_risk.groupby(rows.rule_id).sum())
    )
    assert [each.at_risk for each in forecast.by_scorecard_rule] == pytest.approx(
        at_risk @ rules_met(model.scorecard, rows)
    )


@pytest.mark.slow
def test_drift_gives_values_and_the_report_says_what_was_done_about_it(store):
    def month(number):
        frame = extract(number)
        return frame.assign(**{PLAN: frame[PLAN].mask((frame.fee > 50) & (number > 2), "Max")})

    store.load("2026-02", month(2))
    store.load("2026-03", unlabelled(march := month(3)))
    text = sections(score(store, store.train(), "2026-03"))["drift"]
    assert re.search(r"typical: [45] → 1[45] above [89]: \S+ → \S+", text) and "new: Max (1" in text
    assert "Check the extract for errors" in text

    store.list_leavers("2026-03", march.id[march.left == 1], confirm=True)
    update_realised(store.db)
    model = store.train()
    save_model(store.db, "2", model, decide_promotion(store.db, model, None, PromotionSettings()))
    store.load("2026-04", unlabelled(month(4)))
    text = sections(score(store, model, "2026-04", version="2"))
    assert "Retrained on March 2026; version 2 replaced version 1." in text["history"]
    assert "was trained on that month too" in text["top"]
    assert "has been retrained" in text["drift"] and "Check the extract for errors" not in text["drift"]


def test_the_direction_of_a_date_is_early_or_late(months):
    vocabulary = months["2026-02"].model.vocabulary("en", {})
    dated = replace(vocabulary.inputs, contract=vocabulary.inputs.contract.with_columns({"joined": "date"}))
    t = Formatter("en", replace(vocabulary, inputs=dated))
    assert t.with_direction("joined", "low") == "joined: later than usual"
    assert t.with_direction("fee", "low") == "fee: low"
