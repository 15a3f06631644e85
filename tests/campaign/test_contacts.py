"""What recorded contacts settle: the list, the weights and the effect."""

import math
from dataclasses import replace

import pytest

from c45core.campaign.effect import campaign_effects
from c45core.campaign.record import read_campaign
from c45core.data.contacts import contacts_fingerprint
from c45core.errors import InputError
from tests.campaign.desk import FEBRUARY, JANUARY


def test_a_list_is_replaced_until_contacts_are_recorded(desk):
    scored = desk.load(JANUARY)
    desk.select(scored, control_share=0)
    (desk.folder / "control.csv").touch()
    campaign, targets, _ = desk.select(replace(scored, model_version="2"), size=20, control_share=0)
    assert "replaces the one that version 1 gave" in campaign.notes[-1]
    assert not (desk.folder / "control.csv").exists()
    assert "no uncontacted control group" in desk.contact(JANUARY, targets.index).notes[0]
    campaign, again, _ = desk.select(replace(scored, model_version="3"), size=50)
    assert again.equals(targets)
    assert (campaign.model_version, campaign.contacted) == ("2", 20)


def test_the_control_group_takes_the_weight_of_the_contacted_near_it(desk):
    _, targets, control = desk.select(desk.load(JANUARY), size=90)
    unrecorded = contacts_fingerprint(desk.db, [JANUARY])
    assert desk.weights().empty

    summary = desk.contact(JANUARY, [*targets.index[:45], desk.riskiest[-1], "stranger"])
    assert (summary.contacted, summary.targets, summary.unlisted, summary.unknown) == (46, 45, 1, 1)
    weights = desk.weights()
    assert set(weights.index[weights == 0]) == {*targets.index[:45], desk.riskiest[-1]}
    stand_ins = weights[weights > 0]
    assert set(stand_ins.index) == set(control.index[: math.ceil(len(control) / 2)])
    assert (stand_ins - 1).sum() == pytest.approx(45) and stand_ins.max() < 2 + 90 / len(control)
    assert contacts_fingerprint(desk.db, [JANUARY]) != unrecorded == contacts_fingerprint(desk.db, [FEBRUARY])

    summary = desk.contact(JANUARY, [*targets.index, control.index[0]])
    assert "replaces the 46 contacts" in summary.notes[0]
    assert "1 of the control group were contacted" in summary.notes[1]
    assert desk.weights().sum() == pytest.approx(90 + len(control))


def test_contacts_that_cannot_be_matched_are_refused_and_change_nothing(desk):
    _, targets, _ = desk.select(desk.load(JANUARY))
    desk.contact(JANUARY, targets.index)
    with pytest.raises(InputError, match="leading zeros"):
        desk.contact(JANUARY, [id.lstrip("0") for id in targets.index])
    assert read_campaign(desk.db, JANUARY).contacted == 100
    assert len(desk.select(desk.load("current"))[1]) == 100
    with pytest.raises(InputError, match="has no month"):
        desk.contact("current", targets.index)


def test_effects_compare_the_groups_as_drawn_and_pass_over_unused_lists(desk):
    _, targets, control = desk.select(desk.load(JANUARY), size=90)
    desk.contact(JANUARY, targets.index[:50])
    assert campaign_effects(desk.db).pooled is None
    desk.leave(JANUARY, [*targets.index[-18:], *control.index[:4]])
    desk.select(desk.load(FEBRUARY))
    desk.leave(FEBRUARY, desk.riskiest[200:230])
    effects = campaign_effects(desk.db)
    (effect,) = effects.months
    assert (effect.month, effect.target_churn, effect.control_churn) == (
        JANUARY,
        0.2,
        pytest.approx(4 / len(control)),
    )
    assert effect.verdict == "too_small"
    assert effects.pooled == replace(effect, month=None)
