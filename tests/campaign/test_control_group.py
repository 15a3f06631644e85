"""Who is held back from the list, and stays so."""

from dataclasses import replace

import pytest

from tests.campaign.desk import APRIL, FEBRUARY, JANUARY, PROFIT


@pytest.mark.parametrize(("reached", "cooling_off_months"), [(0, 2), (50, 2), (100, 0)])
def test_both_groups_are_left_alone_until_their_outcome_is_due(desk, reached, cooling_off_months):
    settings = {"horizon": 3, "cooling_off_months": cooling_off_months}
    _, targets, control = desk.select(desk.load(JANUARY), **settings)
    drawn = {*targets.index, *control.index}
    if reached:
        desk.contact(JANUARY, targets.index[:reached])
    february, later, _ = desk.select(desk.load(FEBRUARY), **settings)
    assert not drawn & set(later.index) and february.excluded_cooling_off == len(drawn)
    assert any(f"No contacts are recorded for {JANUARY}" in note for note in february.notes) == (not reached)
    assert not drawn & set(desk.select(desk.load("2026-03"), **settings)[1].index)
    assert len(drawn & set(desk.select(desk.load(APRIL), **settings)[1].index)) > 90


def test_the_control_group_is_seeded_and_as_risky_as_the_targets(desk):
    scored = desk.load(JANUARY)
    _, targets, control = desk.select(scored, size=400, control_share=0.3)
    first = (desk.folder / "targets.csv").read_bytes()
    assert len(targets) == 400
    assert len(control) / (400 + len(control)) == pytest.approx(0.3, abs=0.05)
    assert control["churn_probability"].mean() == pytest.approx(targets["churn_probability"].mean(), abs=0.03)
    desk.select(scored, size=400, control_share=0.3)
    assert (desk.folder / "targets.csv").read_bytes() == first

    _, _, next_month = desk.select(desk.load(FEBRUARY), size=400, control_share=0.3)
    assert next_month.index.isin(control.index).mean() < 0.45


def test_no_model_or_setting_makes_a_target_of_a_control(desk):
    scored, controls = desk.load(JANUARY), set()
    for settings in ({}, PROFIT, {"size": 500}, {"seed": 1}, {"control_share": 0}):
        for companions in (desk.companions, None):
            _, targets, control = desk.select(replace(scored, companions=companions), **settings)
            assert not controls & set(targets.index)
            controls |= set(control.index)


def test_a_month_of_the_release_keeps_its_draw(desk):
    scored = desk.load(JANUARY)
    order = desk.select(scored, size=100, control_share=0)[1].index
    sides = [{"subscriber_id": id, "is_control": place % 10 == 9} for place, id in enumerate(order)]
    desk.db.store_records("draws", {"month": JANUARY}, sides)
    desk.db.execute("engine/tables.replace", table="campaigns", key={})
    _, targets, control = desk.select(scored, size=90, control_share=0.1)
    assert (len(targets), len(control.index.intersection(order[9::10]))) == (90, len(control))
