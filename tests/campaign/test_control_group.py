"""Who is held back from the list, and stays so."""

from dataclasses import replace

import pytest

from tests.campaign.desk import FEBRUARY, JANUARY, PROFIT


def test_a_control_group_is_left_alone_until_its_outcome_is_due(desk):
    _, _, control = desk.select(desk.load(JANUARY))
    campaign, targets, _ = desk.select(desk.load(FEBRUARY), horizon=2)
    assert not set(control.index) & set(targets.index)
    assert f"No contacts are recorded for {JANUARY}" in campaign.notes[0]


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
