"""Small synthetic logs, and their attributes as plain pandas makes them."""

import numpy as np
import pandas as pd


def purchases(people=300, months=9, seed=0, first="2026-01-01"):
    """Each subscriber buys at a rate of their own, until some stop for good."""
    random, days = np.random.default_rng(seed), 30.4 * months
    lives = np.minimum(random.exponential(1.5 * days, people), days)
    who = np.repeat(np.arange(people), random.poisson(lives * random.uniform(0.02, 0.3, people)))
    seconds = (random.random(len(who)) * lives[who] * 86_400).astype(int)
    return pd.DataFrame(
        {
            "id": [f"{number:05d}" for number in who],
            "time": pd.Timestamp(first) + pd.to_timedelta(seconds, "s"),
            "amount": random.normal(20, 15, len(who)).round(2),
            "channel": random.choice(["web", "shop"], len(who)),
        }
    )


def monthly_topups(people=3000, months=4, seed=0):
    """Each subscriber tops up once a month at any time, and 5% stop for good each month."""
    random, frames, ids = np.random.default_rng(seed), [], np.arange(people)
    for month in pd.period_range("2026-01", periods=months, freq="M"):
        seconds = random.integers(0, month.days_in_month * 86_400, len(ids))
        times = month.start_time + pd.to_timedelta(seconds, "s")
        frames.append(pd.DataFrame({"id": [f"s{one}" for one in ids], "time": times}))
        ids = ids[random.random(len(ids)) >= 0.05]
    return pd.concat(frames, ignore_index=True)


def by_pandas(events, ids, month, name="buys"):
    """Compute the attributes of a month. The log must cover that month and the five before it."""
    end = pd.Period(month).end_time.normalize()
    rows = events.assign(day=events.time.dt.normalize()).query("day <= @end")
    days, attributes = rows.groupby("id").day, {}
    for window in (1, 3, 6):
        recent = rows[rows.day >= (pd.Period(month) - window + 1).start_time]
        attributes[f"active_days_{window}m"] = recent.groupby("id").day.nunique()
        for suffix, part in {
            "": recent,
            **{f"_channel_{channel}": group for channel, group in recent.groupby("channel")},
        }.items():
            attributes[f"events_{window}m{suffix}"] = part.groupby("id").size()
            attributes[f"amount_sum_{window}m{suffix}"] = part.groupby("id").amount.sum()
    attributes = pd.DataFrame(attributes).reindex(ids).fillna(0).round(6)
    for short, long, window in (
        ("events_1m", "events_6m", 1),
        ("events_3m", "events_6m", 3),
        ("amount_sum_1m", "amount_sum_6m", 1),
    ):
        prefix = "amount_" if short.startswith("amount") else ""
        attributes[f"{prefix}rate_{window}m_vs_6m"] = (
            attributes[short] / window / (attributes[long].where(attributes[long] > 0) / 6)
        )
    attributes["days_since_first"], attributes["days_since_last"] = (
        (end - days.min()).dt.days,
        (end - days.max()).dt.days,
    )
    for window in (1, 3, 6):
        recent = rows[rows.day >= (pd.Period(month) - window + 1).start_time]
        attributes[f"amount_mean_{window}m"] = recent.groupby("id").amount.mean()
    attributes["amount_last"] = rows.sort_values("time").groupby("id").amount.last()
    attributes["usual_gap"] = (days.max() - days.min()).dt.days / (days.nunique() - 1).replace(0, np.nan)
    attributes["frequency"] = 30 * days.nunique() / (attributes.days_since_first + 30)
    attributes["overdue"] = attributes.days_since_last / attributes.usual_gap
    return attributes.add_prefix(f"{name}_")
