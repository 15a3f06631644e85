"""The run of a month's lifetime model: its test metrics, its totals, and later what really happened."""

import csv
import io
import time
from collections.abc import Iterator, Sequence
from itertools import chain

from mlflow import MlflowClient
from mlflow.entities import Metric, Param

from c45core.lifetime.record import Forecast, HorizonMetrics, forecast_records
from c45core.records import digest
from flows.tracking.registry import FINGERPRINT_TAG

ABOUT = (
    "The lifetime model's forecast for the subscribers of {month}. `test_auc_12m` and its neighbours measure "
    "the chance of staying that many months, on subscribers that the model did not train on. The `realised_` "
    "metrics are added as the months pass. A step of the `subscribers_` metrics is a month ahead."
)


def log_forecast(client: MlflowClient, experiment: str, model_name: str, forecast: Forecast) -> None:
    tags = {"model": "lifetime", "forecast_of": model_name, FINGERPRINT_TAG: forecast.fingerprint}
    condition = " and ".join(f"tags.{name} = '{value}'" for name, value in tags.items())
    if runs := client.search_runs([experiment], condition, max_results=1):
        run = runs[0]
    else:
        tags |= {"months": forecast.month, "mlflow.note.content": ABOUT.format(month=forecast.month)}
        run = client.create_run(experiment, run_name=f"lifetime {forecast.month}", tags=tags)
    run_id, records = run.info.run_id, forecast_records(forecast)
    if run.data.tags.get("logged") == (checksum := digest(records)):
        return
    settings = {"lifetime_months": forecast.lifetime_months, "discount_rate": forecast.discount_rate}
    parameters = forecast.parameters | settings | {"supported_months": forecast.supported_months}
    histories = (client.get_metric_history(run_id, name) for name in run.data.metrics)
    now, logged = int(time.time() * 1000), {(old.key, old.step): old.value for old in chain(*histories)}
    metrics = [
        Metric(name, value, now, step)
        for name, step, value in _metrics(forecast)
        if logged.get((name, step)) != value
    ]
    client.log_batch(run_id, metrics, [Param(name, str(value)) for name, value in parameters.items()])
    writer = csv.DictWriter(text := io.StringIO(), [*records[0]], lineterminator="\n")
    writer.writeheader()
    writer.writerows(records)
    client.log_text(run_id, text.getvalue(), "forecast.csv")
    client.set_terminated(run_id)
    client.set_tag(run_id, "logged", checksum)


def _metrics(forecast: Forecast) -> Iterator[tuple[str, int, float]]:
    """Yield each metric's name, step and value."""
    yield from _by_horizon("test", forecast.held_out)
    yield from _by_horizon("realised", forecast.realised)
    for ahead, month in enumerate(forecast.months, 1):
        yield from ((f"subscribers_{name}", ahead, value) for name, value in vars(month.subscribers).items())
        if month.actual_subscribers is not None:
            yield "subscribers_actual", ahead, month.actual_subscribers


def _by_horizon(prefix: str, horizons: Sequence[HorizonMetrics]) -> Iterator[tuple[str, int, float]]:
    for horizon in horizons:
        for name in ("auc", "brier", "expected_stayers", "stayers"):
            if (value := vars(horizon)[name]) is not None:
                yield f"{prefix}_{name}_{horizon.months}m", 0, value
