"""Synthetic tables of subscriptions, and their snapshots and outcomes by plain loops over days."""

from datetime import date

import numpy as np
import pandas as pd

from c45core.ingest.schema_inference import SchemaInferrer
from c45core.ingest.subscriptions import ExportLoad, load_subscriptions
from c45core.reading.parts import scratch_folder
from c45core.warehouse.subscriptions import SubscriptionSettings

DAY = pd.Timedelta(days=1)
TODAY = date(2026, 6, 30)


def load_export(store, table, through=None, may_replace=False, confirm=False, **settings):
    """`table` is a frame or a file's text. The settings are remembered, as a workspace would."""
    path = store.folder / "export.csv"
    path.write_text(table if isinstance(table, str) else table.to_csv(index=False), encoding="utf-8")
    known = getattr(store, "subscriptions", SubscriptionSettings(start="start")).model_copy(update=settings)
    load = ExportLoad(
        store.contract, known, TODAY, through and date.fromisoformat(through), may_replace, confirm
    )
    with scratch_folder(store.db) as scratch:
        loaded = load_subscriptions(
            store.db, SchemaInferrer(scratch).parts(path, store.contract.with_columns({})), load
        )
    store.contract, store.subscriptions = loaded.contract, loaded.settings
    store.update()
    return loaded


def tangled_periods(seed, customers=40):
    """Renewals that are early, on time and late, second lines, and cancellations, from 2024 on."""
    random, rows = np.random.default_rng(seed), []
    for customer in range(customers):
        start = pd.Timestamp("2024-01-01") + random.integers(0, 500) * DAY
        for _ in range(random.integers(1, 8)):
            term = int(random.choice([10, 30, 91, 365]))
            end = start + random.integers(0, term + 1) * DAY if random.random() < 0.25 else pd.NaT
            fee, plan = random.choice([10, 25.5, 40]), random.choice(["Basic", "Max"])
            rows.append((f"c{customer}", start, end, start + term * DAY, fee, plan))
            start += (term + random.choice([0, 0, 0, 0, -5, 3, 12, 70])) * DAY
    return pd.DataFrame(rows, columns=["id", "start", "end", "paid_until", "fee", "plan"])


def as_exported_on(table, day):
    return table[table.start <= day].assign(end=table.end.where(table.end <= day))


def history(periods, through, grace):
    """Return a customer's state on each day. `periods` has `start` and `stop`, which is not covered."""
    states, uncovered, state, spells = {}, None, None, 0
    rows = list(periods.itertuples())
    for day in pd.date_range(periods.start.min(), through):
        covering = [row for row in rows if row.start <= day < row.stop]
        revenue, starts_today = sum(row.fee for row in covering), any(row.start == day for row in rows)
        uncovered = 0 if len(covering) else uncovered + 1
        if uncovered > grace:
            state = None
        elif state is None:
            state = {"since": day, "renewals": 0, "earlier_cancellations": spells, "revenue_change": 0}
            spells += 1
        else:
            change = revenue - state["monthly_revenue"] or state["revenue_change"]
            state = state | {"renewals": state["renewals"] + starts_today, "revenue_change": change}
        if state is not None:
            states[day] = state = state | {"open_periods": len(covering), "monthly_revenue": revenue}
    return states


def billing_table(count, seed=0, through="2025-12-31"):
    """One row for each customer. Yearly plans end mostly at a renewal. The last columns are as of export."""
    random, last = np.random.default_rng(seed), pd.Timestamp(through)
    start = last - pd.to_timedelta(random.integers(0, 1460, count), "D")
    is_yearly, calls = random.random(count) < 0.4, random.poisson(1, count)
    months = np.full(count, 999)
    for month in range(48, 0, -1):
        hazard = np.where(is_yearly, 0.2 if month % 12 == 0 else 0.002, 0.03) * 1.4**calls
        months = np.where(random.random(count) < hazard, month, months)
    end = pd.Series(start + pd.to_timedelta(months * 30.4375, "D")).dt.floor("D")
    has_ended, fee = end <= last, random.choice([9, 19, 49], count)
    lasted = (end.clip(upper=last) - start).dt.days / 30.4375
    return pd.DataFrame(
        {
            "id": [f"c{number}" for number in range(count)],
            "start": start,
            "end": end.where(has_ended),
            "fee": fee,
            "plan": np.where(is_yearly, "yearly", "monthly"),
            "calls_at_signup": calls,
            "status": np.where(has_ended, "cancelled", "active"),
            "total_paid": fee * np.ceil(lasted),
            "tickets": random.poisson(0.1 * lasted),
            "auto_renew": random.random(count) < np.where(has_ended, 0.3, 0.9),
            "last_login": end.clip(upper=last) - pd.to_timedelta(random.integers(0, 40, count), "D"),
        }
    )


AS_OF_EXPORT = {"status", "total_paid", "tickets", "auto_renew", "last_login"}
