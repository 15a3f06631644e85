"""The control group: how it is assigned, and that its members are never contacted."""

from dataclasses import replace

import pytest

from tests.campaign.scored_warehouse import APRIL, FEBRUARY, JANUARY, PROFIT

pytestmark = pytest.mark.usefixtures("tree_alone")


@pytest.mark.parametrize(("reached", "cooling_off_months"), [(0, 2), (50, 2), (100, 0)])
def test_both_groups_are_left_alone_until_their_outcome_is_due(warehouse, reached, cooling_off_months):
    settings = {"horizon": 3, "cooling_off_months": cooling_off_months}
    _, targets, control = warehouse.select(warehouse.load(JANUARY), **settings)
    selected = {*targets.index, *control.index}
    if reached:
        warehouse.contact(JANUARY, targets.index[:reached])
    february, later, _ = warehouse.select(warehouse.load(FEBRUARY), **settings)
    assert not selected & set(later.index) and february.excluded_cooling_off == len(selected)
    assert any(f"No contacts are recorded for {JANUARY}" in str(note) for note in february.notes) == (
        not reached
    )
    assert not selected & set(warehouse.select(warehouse.load("2026-03"), **settings)[1].index)
    assert len(selected & set(warehouse.select(warehouse.load(APRIL), **settings)[1].index)) > 90


def test_the_control_group_is_seeded_and_as_risky_as_the_targets(warehouse):
    scored = warehouse.load(JANUARY)
    _, targets, control = warehouse.select(scored, size=400, control_share=0.3)
    first = (warehouse.folder / "targets.csv").read_bytes()
    assert len(targets) == 400
    assert len(control) / (400 + len(control)) == pytest.approx(0.3, abs=0.05)
    assert control["churn_probability"].mean() == pytest.approx(targets["churn_probability"].mean(), abs=0.03)
    warehouse.select(scored, size=400, control_share=0.3)
    assert (warehouse.folder / "targets.csv").read_bytes() == first

    _, _, next_month = warehouse.select(warehouse.load(FEBRUARY), size=400, control_share=0.3)
    assert next_month.index.isin(control.index).mean() < 0.45


def test_another_seed_gives_another_control_group_among_the_same_subscribers(warehouse):
    scored = warehouse.load(JANUARY)
    _, targets, control = warehouse.select(scored, size=180)
    # The month's first control group is fixed, and would be part of any later one.
    warehouse.db.store_records("draws", {"month": JANUARY}, [])
    _, other_targets, other_control = warehouse.select(scored, size=180, seed=1)
    assert min(len(control), len(other_control)) >= 10
    assert len(control.index.intersection(other_control.index)) < len(control) / 2
    # The seed does not change the ranking, so the shorter selection is the top of the longer one.
    shorter, longer = sorted(
        ({*targets.index, *control.index}, {*other_targets.index, *other_control.index}), key=len
    )
    assert shorter <= longer


@pytest.mark.slow
def test_no_model_or_setting_makes_a_target_of_a_control(warehouse, ensemble):
    scored, controls = warehouse.load(JANUARY), set()
    for settings in ({}, PROFIT, {"size": 500}, {"seed": 1}, {"control_share": 0}):
        for model in (ensemble, None):
            _, targets, control = warehouse.select(replace(scored, ensemble=model), **settings)
            assert not controls & set(targets.index)
            controls |= set(control.index)


def test_a_month_that_an_earlier_release_listed_keeps_its_control_group(warehouse):
    scored = warehouse.load(JANUARY)
    order = warehouse.select(scored, size=100, control_share=0)[1].index
    assignments = [{"subscriber_id": id, "is_control": place % 10 == 9} for place, id in enumerate(order)]
    warehouse.db.store_records("draws", {"month": JANUARY}, assignments)
    warehouse.db.execute("engine/tables.replace", table="campaigns", key={})
    _, targets, control = warehouse.select(scored, size=90, control_share=0.1)
    assert (len(targets), len(control.index.intersection(order[9::10]))) == (90, len(control))
