"""How good the chances of staying were: on the test set, and for stored forecasts once their months pass."""

from collections.abc import Iterator
from dataclasses import asdict, replace

import numpy as np

from c45core.engine.database import Database, TempTable
from c45core.lifetime.history import History, month_number
from c45core.lifetime.record import HORIZONS, Forecast, HorizonMetrics, list_forecasts, save_forecast
from c45core.records import parsed
from c45core.warehouse.published import one_as_published


def horizon_metrics(
    months: int, chance: np.ndarray, stayed: np.ndarray, counts: np.ndarray
) -> HorizonMetrics:
    """Each entry stands for `counts` subscribers."""
    _, ranks = np.unique(chance, return_inverse=True)
    stayers, leavers = (np.bincount(ranks, counts * chosen) for chosen in (stayed, ~stayed))
    pairs = stayers.sum() * leavers.sum()
    auc = float(stayers @ (np.cumsum(leavers) - leavers / 2) / pairs) if pairs else None
    brier = float(np.average((chance - stayed) ** 2, weights=counts))
    return HorizonMetrics(months, int(counts.sum()), float(chance @ counts), int(stayers.sum()), brier, auc)


def check_forecasts(db: Database, history: History) -> list[Forecast]:
    """Set the stored forecasts against what has happened since. Return those whose results changed."""
    changed = changed_forecasts(db, history)
    for forecast in changed:
        save_forecast(db, forecast)
    return changed


def changed_forecasts(db: Database, history: History) -> list[Forecast]:
    if not (forecasts := list_forecasts(db)):
        return []
    months = [month for month in history.followed if month >= month_number(min(forecasts))]
    with db.create_temp_table(
        "lifetime/forecast.leavers", departures=history.departures_select(months)
    ) as gone:
        return [*_changed(db, history, forecasts, gone)]


def _changed(
    db: Database, history: History, forecasts: dict[str, Forecast], leavers: TempTable
) -> Iterator[Forecast]:
    for forecast in forecasts.values():
        number = month_number(forecast.month)
        known = min(history.months_followed(number), len(forecast.months))
        if not (known or forecast.checked):
            continue
        context = {"month": forecast.month, "number": number, "leavers": leavers, "horizons": HORIZONS}
        rows = db.fetch("lifetime/forecast.what_happened", **context)
        horizon, chance, counts = (rows[name].to_numpy() for name in ("horizon", "chance", "subscribers"))
        left_after = rows["left_after"].fill_null(known + 1).to_numpy()
        once = counts * (horizon == HORIZONS[0])
        if not once.sum():
            continue  # All its subscribers' rows are gone.
        # Erased subscribers have not left. They are taken to have stayed as long as the others.
        scale, name = forecast.subscribers / once.sum(), f"forecast {forecast.month}"
        actual = {
            ahead: one_as_published(db, name, str(ahead), round(scale * once[left_after > ahead].sum()))
            for ahead in range(1, known + 1)
        }
        months = tuple(
            replace(month, actual_subscribers=actual.get(ahead))
            for ahead, month in enumerate(forecast.months, 1)
        )
        metrics = (
            horizon_metrics(ahead, chance, left_after > ahead, counts * (horizon == ahead))
            for ahead in HORIZONS
            if ahead <= known
        )
        realised = tuple(
            parsed(HorizonMetrics, one_as_published(db, name, f"metrics {each.months}", asdict(each)))
            for each in metrics
        )
        if (checked := replace(forecast, months=months, realised=realised)) != forecast:
            yield checked
