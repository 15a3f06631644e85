"""A workspace as pandas frames."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa

from c45core.attributes.file import attributes_select
from c45core.campaign.list_files import list_select
from c45core.campaign.record import read_campaign
from c45core.engine.database import ROWS, Database
from c45core.errors import InputError
from c45core.models.copies import load_model
from c45core.reading.names import distinct_name
from c45core.scores.ledger import Scoring, standing_scorings
from c45core.scores.subscriber import record_in, subscriber_record
from c45core.scores.writers import with_id_name
from c45core.tree.using.explain import follow_path
from c45core.tree.using.rules import rule_texts
from c45core.warehouse.snapshots import list_snapshots, snapshot_named
from c45core.wording import say
from c45core.workspace.read_session import WAREHOUSE, look
from c45core.workspace.settings_file import ReaderSettings, read_settings
from c45core.workspace.views import VIEWS, create_months, create_views, id_name

SELECTED = "engine/tables.selected"
RULE_FIGURES = ["probability", "cases", "churners", "support", "churn_rate", "lift"]


class WorkspaceReader:
    """Each call opens the warehouse and closes it again. A `month` that is left out is the newest."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def __repr__(self) -> str:
        return f"open_workspace({str(self._root)!r})"

    def months(self) -> pd.DataFrame:
        """Return a row for each stored month, oldest first."""
        with self._opened() as (db, _):
            create_months(db)
            return _frame(db.fetch(ROWS, table="months"))

    def scores(self, month: str | None = None) -> pd.DataFrame:
        """Return every subscriber's score, riskiest first. Scores issued in time go before hindsight."""
        with self._opened() as (db, settings):
            scoring = _scoring(db, month)
            model = load_model(db, scoring.version)
            spoken = model.vocabulary(settings.language, settings.data.names).tree(model.tree)
            texts = rule_texts(spoken, settings.language)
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
            name = snapshot_named(db, month).name
            if (campaign := read_campaign(db, name)) is None:
                raise InputError(f"There is no target list for {name}. months() shows which months have one.")
            rows = db.fetch(SELECTED, select=list_select(db, campaign))
        return _frame(rows.rename_columns(with_id_name(rows.column_names, campaign.id_name)))

    def attributes(self, month: str | None = None) -> pd.DataFrame:
        """Return all that the models see of each subscriber, derived attributes too."""
        with self._opened() as (db, settings):
            snapshot, contract = snapshot_named(db, month), settings.data
            scoring = standing_scorings(db).get(snapshot.name)
            read = load_model(db, scoring.version).inputs.derived.values() if scoring else ()
            also = [one for one in read if one.log or contract.find(one.column or "")]
            select = attributes_select(db, "month_attributes", snapshot, contract, also)
            return _frame(db.fetch(SELECTED, select=select))

    def rules(self) -> pd.DataFrame:
        """Return the tree's rules, riskiest first, of the version that scored the newest scored month."""
        with self._opened() as (db, settings):
            version = _scoring(db, None).version
            rules = load_model(db, version).rules(settings.language, settings.data.names)
        frame = pd.DataFrame(map(asdict, rules)).rename(columns={"text": "rule"})
        figures = dict.fromkeys(RULE_FIGURES, float)
        return frame[["rule", *figures]].astype(figures).assign(model_version=version)

    def explain(self, id: str, month: str | None = None) -> pd.DataFrame:
        """Return a row for each step of a subscriber's path through the tree, with their score and reasons.

        With no month, it is the newest in which they were scored.
        """
        with self._opened() as (db, settings):
            name = None if month is None else snapshot_named(db, month).name
            record = subscriber_record(db, str(id), name, settings.data, settings.language)
            issued = standing_scorings(db)[record.scoring.month]
            if issued != record.scoring and not issued.is_stale:
                record = record_in(db, issued, str(id), settings.data, settings.language)
            model = load_model(db, record.scoring.version)
        spoken = model.vocabulary(settings.language, settings.data.names).tree(model.tree)
        everyone = say(settings.language, "rule_everyone")
        steps = [(None, None, everyone, 1.0, spoken.nodes[0].probabilities[1])] + [
            (step.attribute, step.value, step.condition, step.weight, step.probability)
            for step in follow_path(spoken, record.values, language=settings.language).steps
        ]
        path = pd.DataFrame(steps, columns=["attribute", "value", "condition", "weight", "probability"])
        when = {"month": record.scoring.month}
        score = {"churn_probability": record.churn_probability, "rank": record.rank}
        reasons = dict(
            zip(("reason_1", "reason_2", "reason_3"), [*record.reasons, None, None, None], strict=False)
        )
        columns = when | path.to_dict("series") | score | reasons | {"model_version": record.scoring.version}
        return pd.DataFrame({distinct_name(id_name(settings.data), columns): str(id)} | columns)

    def sql(self, query: str) -> pd.DataFrame:
        """Run one SELECT, in DuckDB's dialect.

        The views are months, subscribers, scores, targets, control, outcomes and contacts.
        """
        _require_a_select(query)
        with self._opened() as (db, settings):
            create_views(db, settings.data)
            db.local.execute("workspace/views.seal")
            try:
                return _frame(db.fetch(SELECTED, select=query))
            except duckdb.Error as error:
                raise _refused(error) from None

    @contextmanager
    def _opened(self) -> Iterator[tuple[Database, ReaderSettings]]:
        path = self._root / "churn.yml"
        with look(self._root) as db:
            if not list_snapshots(db):
                raise InputError(f"{self._root} holds no month yet. Load one with `churn run FILE`.")
            written = read_settings(path, ReaderSettings.model_fields)
            yield db, ReaderSettings.resolve(str(path), written, {})


def open_workspace(path: str | os.PathLike[str]) -> WorkspaceReader:
    """Read a workspace as pandas frames. It starts no server, and changes nothing.

    >>> ws = open_workspace("churn-workspace")
    >>> ws.targets("2026-08")
    """
    root = Path(path).expanduser().resolve()
    if not (root / WAREHOUSE).is_file():
        raise InputError(
            f"There is no data in {root}. Name the folder that holds {WAREHOUSE}, or make one with "
            "`churn run FILE`."
        )
    return WorkspaceReader(root)


def _scoring(db: Database, month: str | None) -> Scoring:
    scorings, name = standing_scorings(db), snapshot_named(db, month).name
    if month is None and name not in scorings:
        name = next((one.name for one in reversed(list_snapshots(db)) if one.name in scorings), name)
    if name not in scorings:
        raise InputError(f"{name} has not been scored. Run `churn score --month {name}`.")
    return scorings[name]


def _require_a_select(query: str) -> None:
    """The sealed, read-only connection is what guards the workspace. This gives the plainer message."""
    try:
        with duckdb.connect() as parser:
            kinds = [statement.type.name for statement in parser.extract_statements(query)]
    except duckdb.Error as error:
        raise _refused(error) from None
    if kinds not in (["SELECT"], ["MULTI"]):  # A PIVOT is the latter.
        raise InputError("sql() only reads: give it one SELECT. To keep a result, save the frame.")


def _refused(error: duckdb.Error) -> InputError:
    return InputError(f"{error}\nThe views are {', '.join(VIEWS)}. `describe scores` lists one's columns.")


def _frame(rows: pa.Table) -> pd.DataFrame:
    """A sum of whole numbers arrives as a decimal, which pandas would keep as Python objects."""
    plain = [
        field.with_type(pa.float64()) if pa.types.is_decimal(field.type) else field for field in rows.schema
    ]
    return rows.cast(pa.schema(plain), safe=False).to_pandas(date_as_object=False)
