"""Reading every published aggregate that is computed from subscribers' rows, so that it can be kept."""

from contextlib import suppress
from dataclasses import dataclass

from c45core.campaign.effect import monthly_effects
from c45core.campaign.record import read_campaign
from c45core.campaign.returns import campaign_returns, read_contacted
from c45core.campaign.settings import CampaignSettings
from c45core.campaign.uplift_cases import randomised_months
from c45core.engine.database import Database, TempTable
from c45core.errors import InputError
from c45core.lifetime.history import History, NotEnoughDataError
from c45core.lifetime.metrics import changed_forecasts
from c45core.lifetime.revenue import revenue_movements
from c45core.lifetime.stays import find_stays
from c45core.outcomes.settings import Period
from c45core.warehouse.cluster import is_on_cluster
from c45core.warehouse.contacts import contacts_fingerprint
from c45core.warehouse.contract import Contract
from c45core.warehouse.published import Results, recording_results
from c45core.warehouse.snapshots import list_snapshots


@dataclass(frozen=True)
class Aggregates:
    """The settings with which the aggregates are shown. A `tolerated` error means that there is none."""

    contract: Contract
    campaign: CampaignSettings
    period: Period
    tolerated: type[InputError] = InputError

    def read(self, db: Database) -> Results:
        months = [snapshot.name for snapshot in list_snapshots(db, with_dropped=True)]
        listed = [row["month"] for row in db.local.records("campaigns")]
        with recording_results() as results:
            contacts_fingerprint(db, months)
            monthly_effects(db)
            read_contacted(db)
            for month in listed:
                read_campaign(db, month)
            offers = [*self.campaign.offer_costs]
            with db.create_temp_table(
                "campaign/uplift_cases.randomised", offers=offers, months=months
            ) as cases:
                randomised_months(db, cases, months)
            with suppress(self.tolerated):
                campaign_returns(db, self.campaign, self.contract)
            with suppress(self.tolerated):
                history = self._history(db)
                changed_forecasts(db, history)
                revenue_movements(db, history, self.contract, self.campaign.revenue_value(self.contract))
        return results

    def _history(self, db: Database) -> History:
        if is_on_cluster(db):
            raise NotEnoughDataError("history_no_months")
        return History.read(db, self.period)

    def create_stays(self, db: Database) -> TempTable | None:
        """Return each subscriber's stay, or None if there are no cohorts."""
        with suppress(self.tolerated):
            return find_stays(db, self._history(db), self.contract).table
        return None
