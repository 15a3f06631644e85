from contextvars import copy_context

import pytest

from c45core.models.settings import CompanionSettings
from c45core.progress import follow, reach, stage
from tests.stored_months import subscribers


def shares_of(work):
    shares = []

    def followed():
        follow(shares.append)
        work()

    copy_context().run(followed)
    return shares


def test_stages_nest_and_never_go_back_or_beyond_the_whole():
    def work():
        with stage(0.5), stage(0.4, units=200):
            for done in (100, 50, 900):
                reach(done)
        with stage(1, units=10):
            reach(5)

    assert shares_of(work) == pytest.approx([0.1, 0.2, 0.5, 0.75, 1])


def test_loading_and_training_tell_how_far_they_are(store):
    assert shares_of(lambda: store.load("extract", subscribers()))[-1] == pytest.approx(1)
    shares = shares_of(lambda: store.train(CompanionSettings()))
    assert shares == sorted(shares) and len(shares) > 10
    assert shares[0] < 0.1 and 0.9 < shares[-1] <= 1
