import math
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pydantic import ValidationError

from c45core.attributes.inputs import Inputs
from c45core.attributes.vocabulary import Vocabulary
from c45core.campaign.effect import campaign_effects
from c45core.campaign.list_files import write_targets
from c45core.campaign.record import read_campaign
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.targets import select_targets
from c45core.campaign.votes import month_votes
from c45core.data.contacts import contacts_fingerprint, record_contacts, view_contact_weights
from c45core.data.contract import Contract, source_of
from c45core.data.ingest import ingest
from c45core.data.warehouse import open_warehouse
from c45core.engine.duck import DuckDatabase, connect
from c45core.errors import InputError
from c45core.models.features import by_name
from c45core.models.predictor import score_batch
from c45core.models.settings import MODELS
from c45core.outcomes.derive import update_outcomes
from c45core.outcomes.files import record_outcomes
from c45core.outcomes.settings import OutcomeSettings
from c45core.scores.ranked_month import RankedMonth
from c45core.tree.cases import Column
from tests.planted import COLUMNS, PLAN, PLAN_TREE, companions_of, subscribers
from tests.stored_months import put_ids

JANUARY, FEBRUARY, APRIL = "2026-01", "2026-02", "2026-04"
FEE = Column("fee", source_of("fee"), is_numeric=True)
PROFIT = {
    "value_column": "Fee",
    "value_months": 2,
    "acceptance_rate": 0.5,
    "offer_cost": 20,
    "contact_cost": 3,
}


class Desk:
    """A warehouse in which the same 1,000 subscribers are scored each month."""

    def __init__(self, db, folder, companions):
        self.db, self.folder, self.companions = db, folder, companions
        self.contract = Contract(id="user")
        fees = pa.array(np.random.default_rng(0).integers(10, 100, 1_000) * 1.0, mask=np.arange(1_000) < 7)
        rows = subscribers(1_000, seed=1).append_column(FEE.source, fees)
        self.extract = by_name(rows, (*COLUMNS, FEE)).append_column("user", rows["id"]).to_pandas()
        rows = (
            rows.rename_columns({"id": "subscriber_id"})
            .append_column("rule", rows["a"])
            .append_column("is_eligible", pa.array([True] * 1000))
        )
        db.put("month", rows)
        keep = ["subscriber_id", "rule", "is_eligible", "a", "b", "c", "d", FEE.source]
        db.keep_mapped("scored", "from month", partial(score_batch, companions, COLUMNS, keep), 1_000)
        self.scores = db._connection.sql("from scored").df().set_index("subscriber_id")
        self.riskiest = list(self.scores.sort_values("churn_probability", ascending=False).index)

    def load(self, month):
        self.extract.to_csv(self.folder / f"{month}.csv", index=False)
        self.contract = ingest(self.db, [self.folder / f"{month}.csv"], self.contract, confirm=True).contract
        update_outcomes(self.db, OutcomeSettings(source="leavers"))
        return RankedMonth(
            month,
            "scored",
            (*COLUMNS, FEE),
            PLAN_TREE,
            self.companions,
            "1",
            "user",
            Vocabulary(Inputs.all_of(self.contract)),
            len(self.scores),
            "scored",
        )

    def select(self, scored, horizon=1, **settings):
        campaign = select_targets(self.db, scored, CampaignSettings(**settings), self.contract, horizon)
        write_targets(self.db, scored.month, self.folder)
        return campaign, self.read("targets"), self.read("control") if campaign.control else None

    def read(self, name):
        return pd.read_csv(self.folder / f"{name}.csv", dtype={"user": str}, index_col="user")

    def contact(self, month, ids):
        return record_contacts(self.db, month, put_ids(self.db, ids))

    def leave(self, month, ids):
        record_outcomes(self.db, month, put_ids(self.db, ids), OutcomeSettings(), confirm=True)

    def weights(self):
        view_contact_weights(self.db, "weights")
        return self.db._connection.sql("from weights").df().set_index("subscriber_id")["weight"]


@pytest.fixture(scope="module")
def companions():
    return companions_of(DuckDatabase(connect()), subscribers(3_000))


@pytest.fixture
def desk(tmp_path, companions):
    with open_warehouse(":memory:") as db:
        yield Desk(db, tmp_path, companions)


def votes_by_sorting(merits, blend, places):
    """The naive twin of votes.sql."""
    votes = pd.Series(0, index=blend.index)
    for own in merits:
        ranked = pd.DataFrame({"own": -own, "blend": -blend}).sort_values(["own", "blend", "subscriber_id"])
        votes[ranked.index[:places]] += 1
    return votes


def votes_of(desk, places):
    return votes_by_sorting(
        [desk.scores[f"p_{model}"] for model in MODELS], desk.scores["churn_probability"], places
    )


def test_the_consensus_comes_first_and_the_blend_fills_the_budget(desk):
    campaign, targets, _ = desk.select(desk.load(JANUARY), control_share=0)
    blend = desk.scores["churn_probability"]
    votes = votes_of(desk, 100)
    order = pd.DataFrame({"rest": votes < 4, "blend": -blend}).sort_values(["rest", "blend", "subscriber_id"])
    assert list(targets.index) == list(order.index[:100])
    assert list(targets["rank"]) == list(range(1, 101))
    assert list(targets["votes"]) == list(votes[targets.index])
    assert 0 < campaign.consensus == targets["consensus"].sum() == (votes == 4).sum() < 100
    assert campaign.expected_leavers == pytest.approx(blend[targets.index].sum(), abs=0.01)
    assert targets["reason_1"].notna().all()
    assert read_campaign(desk.db, JANUARY) == campaign


def test_the_trees_rule_is_shown_only_where_the_tree_agrees(desk):
    _, targets, _ = desk.select(desk.load(JANUARY))
    yearly = desk.scores["a"][targets.index] == "yearly"
    assert yearly.any()
    assert targets["rule"][yearly].isna().all()
    assert (targets["rule"][~yearly] == "月付").all()
    assert not targets[yearly].filter(like="reason").map(lambda text: PLAN in str(text)).any(axis=None)


@pytest.mark.parametrize(("min_votes", "least"), [("all", 4), (3, 3)])
def test_min_votes_drops_the_rest_and_says_so(desk, min_votes, least):
    campaign, targets, control = desk.select(desk.load(JANUARY), min_votes=min_votes)
    assert targets["votes"].min() == least
    assert len(targets) + len(control) == (votes_of(desk, 111) >= least).sum()
    assert f"fills {len(targets)} of 100 places" in campaign.notes[0]


@pytest.mark.parametrize(
    ("size", "count"), [(1, 1), (37, 37), ("37", 37), (0.05, 50), ("2.5%", 25), ("100%", 1000), (5_000, 1000)]
)
def test_size_is_a_count_or_a_share(desk, size, count):
    assert len(desk.select(desk.load(JANUARY), size=size, control_share=0.1 * (count < 1000))[1]) == count


@pytest.mark.parametrize(
    "settings",
    [
        *({"size": size} for size in (0, -5, 1.5, "120%", "many", True)),
        *({"min_votes": votes} for votes in (5, -1, "most")),
        {"value_column": "fee"},
        {"offer_cost": 5, "offers": {"data": {}}},
        {"offers": {"data": {}, "Data": {}}},
        {"offers": {"data": {"cost": -1}}},
        {"size": {"North": 5}},
        {"max_cost": 100},
        {"budget": 5},
    ],
)
def test_senseless_settings_are_refused(settings):
    with pytest.raises(ValidationError):
        CampaignSettings(**settings)


def test_profit_ranking_votes_on_profit_and_stops_where_it_turns_negative(desk):
    campaign, targets, _ = desk.select(desk.load(JANUARY), size="50%", control_share=0, **PROFIT)

    def profit(column):
        return 0.5 * (desk.scores[column] * desk.scores[FEE.source].fillna(0) * 2 - 20) - 3

    blend = profit("churn_probability")
    assert set(targets.index) == set(blend.index[blend > 0])
    assert len(targets) < 500
    votes = votes_by_sorting([profit(f"p_{model}") for model in MODELS], blend, len(targets))
    assert list(targets["votes"]) == list(votes[targets.index])
    assert targets["expected_profit"].is_monotonic_decreasing
    assert campaign.expected_profit == pytest.approx(blend[blend > 0].sum(), abs=0.01)
    assert "expected to pay for only" in campaign.notes[0]
    assert campaign.notes[1].startswith("7 subscribers have no Fee")


def test_a_campaign_that_cannot_pay_lists_nobody(desk):
    campaign, targets, _ = desk.select(desk.load(JANUARY), **PROFIT | {"contact_cost": 1_000})
    assert (campaign.targets, campaign.control, len(targets)) == (0, 0, 0)


def test_a_misspelt_value_column_is_refused_with_the_nearest(desk):
    with pytest.raises(InputError, match="Did you mean 'fee'"):
        desk.select(desk.load(JANUARY), **PROFIT | {"value_column": "fees"})


def test_exclusions_come_before_the_cut(desk):
    january = desk.load(JANUARY)
    desk.select(january)
    desk.contact(JANUARY, desk.riskiest[:30])
    desk.leave(JANUARY, desk.riskiest[25:40])
    (desk.folder / "never.csv").write_text(
        "\n".join(["user,why", ",no id", *(f"{id},x" for id in desk.riskiest[35:55])])
    )
    february = desk.load(FEBRUARY)
    campaign, targets, control = desk.select(february, do_not_contact=desk.folder / "never.csv")
    assert len(targets) == 100
    assert not {*targets.index, *control.index} & set(desk.riskiest[:55])
    assert (campaign.excluded_leavers, campaign.excluded_do_not_contact) == (15, 15)
    assert campaign.excluded_cooling_off == 25

    # The scores file agrees with the list, and being excluded costs nobody a vote.
    settings = CampaignSettings(do_not_contact=desk.folder / "never.csv")
    with month_votes(desk.db, february, settings, desk.contract) as table:
        votes = desk.db._connection.table(table).df().set_index("subscriber_id")["votes"]
    assert list(votes.reindex(targets.index, fill_value=0)) == list(targets["votes"])
    assert votes[desk.riskiest[0]] >= 3

    assert desk.select(desk.load(APRIL))[0].excluded_cooling_off == 0


def test_a_control_group_is_left_alone_until_its_outcome_is_due(desk):
    _, _, control = desk.select(desk.load(JANUARY))
    campaign, targets, _ = desk.select(desk.load(FEBRUARY), horizon=2)
    assert not set(control.index) & set(targets.index)
    assert f"No contacts are recorded for {JANUARY}" in campaign.notes[0]


def test_a_month_with_known_outcomes_gets_no_list(desk):
    scored = desk.load(JANUARY)
    desk.leave(JANUARY, desk.riskiest[:50])
    with pytest.raises(InputError, match="too late"):
        desk.select(scored)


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


def test_a_tree_alone_has_one_vote_and_no_consensus(desk):
    scored = replace(desk.load(JANUARY), companions=None)
    campaign, targets, _ = desk.select(scored, min_votes="all")
    assert (campaign.voters, campaign.targets, campaign.consensus) == (1, 100, 0)
    assert "consensus" not in targets
    with pytest.raises(InputError, match="tree alone"):
        desk.select(scored, min_votes=2)


def test_the_list_as_a_workbook_keeps_ids_as_text(desk):
    _, targets, _ = desk.select(desk.load(JANUARY))
    path, _ = write_targets(desk.db, JANUARY, desk.folder, "xlsx")
    assert list(pd.read_excel(path, engine="calamine", dtype=object)["user"]) == list(targets.index)
    assert not (desk.folder / "targets.csv").exists()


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
