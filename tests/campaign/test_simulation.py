"""Twelve seeded months with a known effect."""

import pytest

from benchmarks.campaigns import kept_by_month
from c45core.campaign.settings import CampaignSettings

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("follows_risk", "factor"), [(False, 1.5), (True, 1)])
def test_the_list_keeps_clearly_more_where_it_can_and_no_fewer_elsewhere(follows_risk, factor):
    by_risk, named = (
        kept_by_month(CampaignSettings(offers=offers), follows_risk, seed=7) for offers in ({}, {"call": {}})
    )
    assert named[0] == by_risk[0]
    assert sum(named) >= factor * sum(by_risk) > 0
