"""`open_workspace`, which reads a workspace as pandas frames."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from c45core.attributes.inputs import attributes_query
from c45core.campaign.list_columns import list_select
from c45core.delivery.batches import issued_scoring, listed_campaign
from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.lifetime.cohorts import cohort_records, find_cohorts
from c45core.lifetime.history import History
from c45core.lifetime.record import Forecast, forecast_records, lifetimes_select, list_forecasts
from c45core.lifetime.revenue import revenue_movements
from c45core.models.document import load_model
from c45core.outcomes.settings import Period
from c45core.reading.names import distinct_name
from c45core.scores.scorings import Scoring, scorings_by_month
from c45core.scores.subscriber import record_in_scoring, subscriber_record
from c45core.scores.writers import with_id_name
from c45core.tree.using.explain import follow_path
from c45core.tree.using.rules import rule_texts
from c45core.warehouse.cluster import require_feature
from c45core.warehouse.named_columns import ValueColumn
from c45core.warehouse.snapshots import list_snapshots, snapshot_named
from c45core.wording import say
from c45core.workspace.locks import WAREHOUSE, read_session
from c45core.workspace.settings_reader import ReaderSettings, read_settings
from c45core.workspace.views import VIEWS, create_views, id_name, months_table

SELECTED = "engine/tables.selected"
RULE_METRICS = ["probability", "cases", "churners", "support", "churn_rate", "lift"]


class WorkspaceReader:
    """Each call opens the warehouse and closes it again. A `month` that is left out is the newest."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def __repr__(self) -> str:
        return f"open_workspace({str(self._root)!r})"

    def months(self) -> pd.DataFrame:
        """Return a row for each stored month, oldest first."""
        with self._opened(reads_rows=False) as (db, _):
            return _frame(months_table(db))

    def scores(self, month: str | None = None) -> pd.DataFrame:
        """Return every subscriber's score, riskiest first. It prefers those that were issued in time."""
        with self._opened() as (db, settings):
            scoring = _scoring(db, month)
            model = load_model(db, scoring.version)
            worded_tree = model.vocabulary(settings.language, settings.data.names).tree(model.tree)
            texts = rule_texts(worded_tree, settings.language)
            rows = db.fetch(
                "workspace/views.scores",
                id="subscriber_id",
                scoring_ids=[scoring.scoring_id],
                rules=[texts.get(rule_id, "") for rule_id in range(max(texts) + 1)],
            )
        return _frame(rows.rename_columns(with_id_name(rows.column_names, id_name(settings.data))))

    def targets(self, month: str | None = None) -> pd.DataFrame:
        """Return the list as the targets file has it. The control group is never in it."""
        with self._opened() as (db, _):
            campaign = listed_campaign(db, snapshot_named(db, month).name)
            return query_frame(db, list_select(db, campaign), campaign.id_name)

    def attributes(self, month: str | None = None) -> pd.DataFrame:
        """Return all that the models see of each subscriber, derived attributes too."""
        with self._opened() as (db, settings):
            snapshot, contract = snapshot_named(db, month), settings.data
            scoring = scorings_by_month(db).get(snapshot.name)
            derived = load_model(db, scoring.version).inputs.derived.values() if scoring else ()
            available = [
                attribute for attribute in derived if attribute.log or contract.find(attribute.column or "")
            ]
            with attributes_query(db, snapshot, contract, available) as select:
                return _frame(db.fetch(SELECTED, select=select))

    def rules(self) -> pd.DataFrame:
        """Return the tree's rules, riskiest first, of the version that scored the newest scored month."""
        with self._opened(reads_rows=False) as (db, settings):
            version = _scoring(db, None).version
            rules = load_model(db, version).rules(settings.language, settings.data.names)
        frame = pd.DataFrame(map(asdict, rules)).rename(columns={"text": "rule"})
        metrics = dict.fromkeys(RULE_METRICS, float)
        return frame[["rule", *metrics]].astype(metrics).assign(model_version=version)

    def explain(self, id: str, month: str | None = None) -> pd.DataFrame:
        """Return a row for each step of a subscriber's path through the tree, with their score and reasons.

        With no month, it is the newest in which they were scored.
        """
        with self._opened() as (db, settings):
            name = None if month is None else snapshot_named(db, month).name
            record = subscriber_record(db, str(id), name, settings.data, settings.language)
            issued = scorings_by_month(db)[record.scoring.month]
            if issued != record.scoring and not issued.is_stale:
                record = record_in_scoring(db, issued, str(id), settings.data, settings.language)
            model = load_model(db, record.scoring.version)
        worded_tree = model.vocabulary(settings.language, settings.data.names).tree(model.tree)
        everyone = say(settings.language, "rule_everyone")
        steps = [(None, None, everyone, 1.0, worded_tree.nodes[0].probabilities[1])] + [
            (step.attribute, step.value, step.condition, step.weight, step.probability)
            for step in follow_path(worded_tree, record.values, language=settings.language).steps
        ]
        path = pd.DataFrame(steps, columns=["attribute", "value", "condition", "weight", "probability"])
        columns = {
            "month": record.scoring.month,
            **path.to_dict("series"),
            "churn_probability": record.churn_probability,
            "rank": record.rank,
            **dict(zip_longest(("reason_1", "reason_2", "reason_3"), record.reasons)),
            "model_version": record.scoring.version,
        }
        return pd.DataFrame({distinct_name(id_name(settings.data), columns): str(id)} | columns)

    def cohorts(self, by: str | None = None) -> pd.DataFrame:
        """Return the retention of each cohort after each number of months, with everybody first."""
        with self._opened() as (db, settings):
            history = History.read(db, Period.of(settings.outcomes))
            return pd.DataFrame(
                cohort_records(find_cohorts(db, history, settings.data, by, settings.language))
            )

    def revenue(self) -> pd.DataFrame:
        """Return each month's revenue movements, with gross and net retention."""
        with self._opened() as (db, settings):
            history, column = History.read(db, Period.of(settings.outcomes)), settings.data.value
            revenue = revenue_movements(db, history, settings.data, ValueColumn(column) if column else None)
        return pd.DataFrame(map(asdict, revenue.months)).astype(
            {"gross_retention": float, "net_retention": float}
        )

    def forecast(self, month: str | None = None) -> pd.DataFrame:
        """Return the subscribers and revenue that the month's forecast expects in each coming month."""
        with self._opened() as (db, _):
            frame = pd.DataFrame(forecast_records(_forecast(db, month)))
        return frame.astype(dict.fromkeys(frame.columns.drop(["month", "is_extrapolated"]), float))

    def lifetimes(self, month: str | None = None) -> pd.DataFrame:
        """Return each subscriber's chances of staying, expected months and lifetime value."""
        with self._opened() as (db, settings):
            rows = db.fetch(SELECTED, select=lifetimes_select(_forecast(db, month).month))
        return _frame(rows.rename_columns(with_id_name(rows.column_names, id_name(settings.data))))

    def sql(self, query: str) -> pd.DataFrame:
        """Run one SELECT, in DuckDB's dialect.

        The views are months, subscribers, scores, targets, control, outcomes and contacts.
        """
        _require_a_select(query)
        with self._opened() as (db, settings):
            create_views(db, settings.data)
            try:
                return _frame(db.fetch(SELECTED, select=query))
            except duckdb.Error as error:
                raise _query_error(error) from None

    @contextmanager
    def _opened(self, *, reads_rows: bool = True) -> Iterator[tuple[Database, ReaderSettings]]:
        path = self._root / "churn.yml"
        with read_session(self._root) as db:
            if not list_snapshots(db):
                raise InputError("notebook_no_months", root=str(self._root))
            if reads_rows:
                require_feature(db, "analyses")
            values = read_settings(path, ReaderSettings.model_fields)
            yield db, ReaderSettings.resolve(path, values, {})


def open_workspace(path: str | os.PathLike[str]) -> WorkspaceReader:
    """Read a workspace as pandas frames. It starts no server, and changes nothing.

    >>> ws = open_workspace("churn-workspace")
    >>> ws.targets("2026-08")
    """
    root = Path(path).expanduser().resolve()
    if not (root / WAREHOUSE).is_file():
        raise InputError("notebook_no_data", root=str(root), file=WAREHOUSE)
    return WorkspaceReader(root)


def _scoring(db: Database, month: str | None) -> Scoring:
    """Return the month's scoring, or with no month that of the newest scored month."""
    scorings, name = scorings_by_month(db), snapshot_named(db, month).name
    if month is None and name not in scorings:
        name = next((stored.name for stored in reversed(list_snapshots(db)) if stored.name in scorings), name)
    return issued_scoring(db, name)


def _forecast(db: Database, month: str | None) -> Forecast:
    """Return the month's forecast, or with no month the newest."""
    forecasts, name = list_forecasts(db), snapshot_named(db, month).name
    if month is None and forecasts:
        name = max(forecasts)
    if name not in forecasts:
        raise InputError("forecast_not_stored", month=name)
    return forecasts[name]


def _require_a_select(query: str) -> None:
    """Refuse other statements with a plain message. The read-only connection is the real guard."""
    try:
        with duckdb.connect() as parser:
            kinds = [statement.type.name for statement in parser.extract_statements(query)]
    except duckdb.Error as error:
        raise _query_error(error) from None
    if kinds not in (["SELECT"], ["MULTI"]):  # DuckDB parses a PIVOT as MULTI.
        raise InputError("notebook_not_select")


def _query_error(error: duckdb.Error) -> InputError:
    return InputError("notebook_query_failed", error=f"{error}\n", views=", ".join(VIEWS))


def query_frame(db: Database, select: str, id_name: str) -> pd.DataFrame:
    """Return a query's rows, with the extract's name for the id in their first column."""
    rows = db.fetch(SELECTED, select=select)
    return _frame(rows.rename_columns(with_id_name(rows.column_names, id_name)))


def _frame(rows: pa.Table) -> pd.DataFrame:
    """Convert to pandas. A sum of integers arrives as a decimal, which pandas would keep as an object."""
    plain = [
        field.with_type(pa.float64()) if pa.types.is_decimal(field.type) else field for field in rows.schema
    ]
    return rows.cast(pa.schema(plain), safe=False).to_pandas(date_as_object=False)
