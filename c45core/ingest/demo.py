"""Synthetic subscribers for `churn demo`. No real person or operator is behind any of it.

People leave when their contract lets them and something annoys them: dropped calls, arrears, or a phone that
they hardly use any more. In CHANGE_MONTH the operator mends its network and cuts its data allowances, so
an old reason to leave fades and a new one, the overage bill, takes over. The extracts have no label: whoever
is missing from the next one has left.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from c45core.atomic import atomic_path
from c45core.reading.months import add_months, month_end

DEMO_ID = "subscriber_id"
CHANGE_MONTH = "2026-05"
CONTACT_EFFECT = 0.4  # the share of the contacted would-be leavers who stay
# The discount has CONTACT_EFFECT. More data keeps most of those who pay for overage, and nobody else.
OFFERS = {"discount": {"cost": 12}, "data": {"cost": 5}}
DATA_EFFECT, ACCEPTANCE = 0.8, 0.35

REGIONS = ("North", "East", "South", "West", "Centre")
PAYMENTS = ("Direct debit", "Card", "Cash")
CONTRACT_MONTHS = {"Monthly": 0, "One year": 12, "Two years": 24}
# The fee and the data allowance in GB. The last plan is sold only from CHANGE_MONTH on.
PLANS = {"Basic": (15, 8), "Standard": (25, 20), "Plus": (40, 50), "Unlimited": (55, 1000)}
EXTRACT_COLUMNS = (
    *(DEMO_ID, "region", "age", "plan", "monthly_fee", "contract", "contract_months_left", "tenure_months"),
    *("payment", "home_broadband", "call_minutes", "minutes_change_pct", "data_gb", "overage_fee"),
    *("dropped_calls", "support_calls", "days_overdue"),
)
NAMES = {
    "monthly_fee": {"en": "monthly fee", "zh": "月租"},
    "contract_months_left": {"en": "months left in the contract", "zh": "合约剩余月数"},
    "tenure_months": {"en": "months as a subscriber", "zh": "在网月数"},
    "home_broadband": {"en": "home broadband", "zh": "家庭宽带"},
    "call_minutes": {"en": "call minutes", "zh": "通话时长"},
    "minutes_change_pct": {"en": "change in call minutes", "zh": "通话时长变化", "unit": "%"},
    "data_gb": {"en": "data used", "zh": "流量", "unit": "GB"},
    "complaints": {"zh": "投诉"},
    "topups": {"en": "top-ups", "zh": "充值"},
    "overage_fee": {"en": "overage fee", "zh": "超套餐费用"},
    "dropped_calls": {"en": "dropped calls", "zh": "掉话次数"},
    "days_overdue": {"en": "days overdue", "zh": "欠费天数"},
}


class DemoWorld:
    """The subscribers at the end of `month`. The same seed and contacts give the same months."""

    months = tuple(add_months("2026-01", step) for step in range(8))

    def __init__(self, subscribers: int = 8_000, seed: int = 0) -> None:
        self.month = self.months[0]
        self._random = np.random.default_rng(seed)
        self._seed, self._size = seed, subscribers
        self._joined = 0
        tenures = 1 + self._random.exponential(30, subscribers).astype(int)
        self._people = self._simulate_month(self._newcomers(tenures))

    def extract(self) -> pd.DataFrame:
        return self._people[list(EXTRACT_COLUMNS)].copy()

    def write_extract(self, folder: Path) -> Path:
        return self._write(self.extract(), folder, "synthetic")

    def logs(self) -> dict[str, pd.DataFrame]:
        """This month's top-ups and complaints. They have their own seed, so the extracts stay the same."""
        people, random = self._people, np.random.default_rng([self._seed, int(self.month.replace("-", ""))])
        last = month_end(self.month)

        def events(counts: np.ndarray, days: np.ndarray) -> pd.DataFrame:
            rows = np.repeat(np.arange(len(people)), counts)
            minutes = (random.random(len(rows)) * days[rows] * 24 * 60).astype(int)
            times = pd.Timestamp(f"{self.month}-01") + pd.to_timedelta(minutes, "min")
            return pd.DataFrame({DEMO_ID: people[DEMO_ID].to_numpy()[rows], "time": times})

        # Whoever is drifting away stops topping up early in the month.
        days = np.where(people.is_drifting_away, random.integers(3, 12, len(people)), last.day)
        topups = events(random.poisson(days / 9), days)
        complaints = events(people.support_calls.to_numpy(), np.full(len(people), last.day))
        has_outage = np.repeat(people.dropped_calls.to_numpy() > 4, people.support_calls)
        return {
            "topups": topups.assign(amount=random.choice([5, 10, 20], len(topups))),
            "complaints": complaints.assign(topic=np.where(has_outage, "network", "other")),
        }

    def write_logs(self, folder: Path) -> dict[str, Path]:
        return {
            name: self._write(events, folder, f"synthetic-{name}") for name, events in self.logs().items()
        }

    def _write(self, rows: pd.DataFrame, folder: Path, name: str) -> Path:
        path = folder / f"{name}-{self.month}.csv"
        with atomic_path(path) as partial:
            rows.to_csv(partial, index=False)
        return path

    def risk(self) -> pd.Series:
        """Each subscriber's true chance of leaving next month if nobody calls, by id."""
        people = self._people
        is_free = people.contract_months_left <= 1
        log_odds = (
            -5.6
            + np.where(is_free, 1.3, 0)
            + np.where(people.contract_months_left == 1, 1.4, 0)
            + np.where(people.tenure_months <= 6, 0.6, 0)
            - np.where(people.home_broadband == "Yes", 0.7, 0)
            + 3.2 * np.clip((people.dropped_calls - 3) / 5, 0, 1)
            + 0.2 * np.minimum(people.support_calls, 4)
            + np.where(people.days_overdue > 30, 2.2, 0)
            + np.where(people.is_drifting_away, 2.4, 0)
            + (4.2 if self.month >= CHANGE_MONTH else 0) * np.clip((people.overage_fee - 12) / 14, 0, 1)
        )
        return (1 / (1 + np.exp(-log_odds))).set_axis(people[DEMO_ID])

    def calls(self, targets: pd.DataFrame) -> pd.DataFrame:
        """Return the file of contacts that the call centre sends back for a target list."""
        random = np.random.default_rng([self._seed, 1, int(self.month.replace("-", ""))])
        return targets.filter([DEMO_ID, "offer"]).assign(accepted=random.random(len(targets)) < ACCEPTANCE)

    def advance(self, contacted: Iterable[str] = (), with_data: Iterable[str] = ()) -> None:
        """Let a month pass. The `contacted` are offered a discount or, if in `with_data`, more data."""
        is_called, is_data = (
            self._people[DEMO_ID].isin(list(ids)).to_numpy() for ids in (contacted, with_data)
        )
        data_effect = np.where(self._people.overage_fee > 12, DATA_EFFECT, 0)
        effect = np.where(is_data, data_effect, CONTACT_EFFECT)
        risk = self.risk().to_numpy() * np.where(is_called, 1 - effect, 1)
        stayers = self._people[self._random.random(len(risk)) >= risk]
        self.month = add_months(self.month, 1)
        joiners = self._newcomers(np.ones(self._random.poisson(0.05 * self._size), dtype=int))
        stayers = stayers.assign(tenure_months=stayers.tenure_months + 1)
        self._people = self._simulate_month(pd.concat([stayers, joiners], ignore_index=True))

    def _newcomers(self, tenures: np.ndarray) -> pd.DataFrame:
        """Return new subscribers, with the traits that stay the same for as long as they subscribe."""
        random, count = self._random, len(tenures)
        numbers = np.arange(self._joined, self._joined + count) + 1
        self._joined += count
        plan_shares = [0.2, 0.3, 0.2, 0.3] if self.month >= CHANGE_MONTH else [0.35, 0.4, 0.25, 0]
        plans = random.choice(len(PLANS), count, p=plan_shares)
        fees, allowances = np.array(list(PLANS.values()))[plans].T
        regions = random.choice(REGIONS, count)
        ages = pd.Series(random.triangular(18, 32, 85, count).astype(int), dtype="Int64")
        broadband = random.random(count) < 0.3
        return pd.DataFrame(
            {
                DEMO_ID: [f"SYN-{number:07d}" for number in numbers],
                "region": regions,
                "age": ages.mask(random.random(count) < 0.06),
                "plan": np.array(list(PLANS))[plans],
                "monthly_fee": np.where(broadband, fees + 20, fees),
                "contract": random.choice(list(CONTRACT_MONTHS), count, p=[0.45, 0.3, 0.25]),
                "tenure_months": tenures,
                "payment": random.choice(PAYMENTS, count, p=[0.5, 0.35, 0.15]),
                "home_broadband": np.where(broadband, "Yes", "No"),
                "allowance": allowances,
                "usual_gb": np.minimum(allowances, 60) * random.lognormal(-0.7, 0.3, count),
                "usual_minutes": random.lognormal(5.3, 0.6, count),
                "outage_chance": np.where(regions == "West", 0.25, 0.08),
                "is_drifting_away": False,
            }
        )

    def _simulate_month(self, people: pd.DataFrame) -> pd.DataFrame:
        """Add each subscriber's usage, faults and bills of this month."""
        random, count = self._random, len(people)
        has_changed = self.month >= CHANGE_MONTH
        term = people.contract.map(CONTRACT_MONTHS)
        is_drifting_away = random.random(count) < np.where(people.is_drifting_away, 0.4, 0.04)
        activity = random.lognormal(0, 0.18, count) * np.where(is_drifting_away, 0.5, 1)
        data_gb = people.usual_gb * activity * random.lognormal(0, 0.3, count)
        used_share = data_gb / (people.allowance * (0.6 if has_changed else 1))
        overage_fee = np.clip((used_share - 1) * (35 if has_changed else 10), 0, 60)
        has_outage = random.random(count) < people.outage_chance * (0.1 if has_changed else 1)
        is_late = random.random(count) < np.where(people.payment == "Cash", 0.25, 0.05)
        return people.assign(
            # A contract renews itself when it runs out.
            contract_months_left=np.where(term > 0, term - people.tenure_months % term.clip(lower=1), 0),
            is_drifting_away=is_drifting_away,
            call_minutes=(people.usual_minutes * activity).round().astype(int),
            minutes_change_pct=(100 * (activity - 1)).round().astype(int),
            data_gb=data_gb.round(1),
            overage_fee=overage_fee.round(2),
            dropped_calls=random.poisson(np.where(has_outage, 8, 0.5 if has_changed else 1.2)),
            support_calls=random.poisson(0.3 + np.where(has_outage, 0.9, 0) + np.where(is_late, 0.4, 0)),
            days_overdue=np.where(is_late, random.integers(1, 61, count), 0),
        )
