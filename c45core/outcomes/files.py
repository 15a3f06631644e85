"""A month's file of outcomes: a list of its leavers, or ids with a label that says who left."""

import re

from c45core.engine.database import Database, Relation, TempTable
from c45core.errors import InputError
from c45core.ingest.id_lists import Labels, read_id_list
from c45core.ingest.key_columns import MAX_LABEL_SPELLINGS, label_cells
from c45core.ingest.month_columns import month_columns, months_of
from c45core.outcomes.derive import outcome_files, update_outcomes
from c45core.outcomes.months import MonthOutcome, outcomes_by_month
from c45core.outcomes.settings import OutcomeSettings
from c45core.outcomes.sources import LeaverList, OwnLabels
from c45core.reading.cell_counts import distinct_cells
from c45core.reading.labels import KNOWN_LABELS, label_key, mean_the_same, means_staying
from c45core.reading.months import add_months
from c45core.reading.names import find_name, flag_remedy, name_key, require_name
from c45core.reading.parts import Part
from c45core.reading.sources import Source, title_of
from c45core.warehouse.contract import Contract
from c45core.warehouse.erased import remove_erased
from c45core.warehouse.snapshots import Snapshot, get_snapshot

# Names, without spaces and marks, that leave no doubt that a column of two classes is the outcome.
_LABEL_NAME = re.compile(
    r"(is|has|did|will|是否|月底是否)?(churn(ed|er)?|left|leaver|exited|attrition|lost|stayed|retained|离网|流失)"
    r"(\d+[a-z]*|nextmonth)?(flag|label|value|ind|status|yn|标[志识记])?|label|target|outcome"
)


def read_outcome_file(
    db: Database,
    source: Source,
    snapshot: Snapshot,
    contract: Contract,
    label: str | None = None,
    positive: str | None = None,
    reason: str | None = None,
    zone: str = "UTC",
) -> TempTable:
    """Return the file's ids, labels and reasons. Without `label`, the contract's label is used if present."""
    is_own_label = label is None or find_name(label, [contract.label or ""])
    file_contract = Contract(
        id=contract.id,
        label=label or contract.label,
        positive=positive or (contract.positive if is_own_label else None),
        reading=contract.reading,
    )

    def labels_of(part: Part) -> Labels:
        _refuse_several_months(db.local, part, contract, zone)
        column = find_name(file_contract.label, part.fields) if file_contract.label else None
        if label is not None:
            column = require_name(part.title, label, list(part.fields), flag_remedy("--label"))
        if column is None and positive is not None:
            raise InputError("outcome_positive_without_label", source=part.title, positive=positive)
        if column is None:
            _refuse_unnamed_label(db.local, part, snapshot, file_contract)
            return None
        return column, _labels(db.local, part, column, file_contract)

    ids = read_id_list(db.local, source, file_contract, labels_of, reason)
    remove_erased(db.local, ids, title_of(source))
    return db.broadcast(ids)


def record_outcomes(
    db: Database,
    month: str,
    ids: Relation,
    settings: OutcomeSettings,
    source: type[LeaverList] = LeaverList,
    *,
    replace: bool = False,
    confirm: bool = False,
    contract: Contract | None = None,
) -> MonthOutcome:
    """Record who left within the horizon after `month`. With a gap, that labels an earlier month."""
    snapshot, key = get_snapshot(db, month), {"month": month}
    if not snapshot.has_ids:
        raise InputError("outcomes_without_ids", month=month)
    if settings.source not in ("auto", source.setting):
        raise InputError("outcome_file_with_other_source", source=settings.source)
    with db.local.transaction():
        update_outcomes(db, settings, contract=contract)
        stored, earlier = outcomes_by_month(db), snapshot.month and add_months(month, -settings.gap)
        labelled_month = earlier if earlier and earlier in stored else month
        file_before, before = outcome_files(db).get(month), stored[labelled_month]
        db.local.store_records("outcome_files", key, [{"source": source.name, "horizon": settings.horizon}])
        db.store(
            "given_outcomes", key, "outcomes/files.listed", ids=ids, only_leavers=source is LeaverList, **key
        )
        file = outcome_files(db)[month]
        if not file["listed"] and not (confirm and source is LeaverList):
            raise InputError("leavers_empty" if source is LeaverList else "outcome_file_empty", month=month)
        is_known = file_before is not None or (before.source == OwnLabels.name and before.is_known)
        if is_known and file != file_before and not replace:
            raise InputError(
                "outcomes_known_from_file" if file_before else "outcomes_known_from_labels", month=month
            )
        counts = db.row("outcomes/files.matches", snapshot=snapshot)
        if counts["unmatched"] > counts["matched"] and not (confirm and counts["matched"]):
            raise InputError(
                "outcome_ids_mostly_unmatched" if counts["matched"] else "outcome_ids_all_unmatched",
                unmatched=counts["unmatched"],
                listed=file["listed"],
                month=month,
            )
        update_outcomes(db, settings, [labelled_month] if confirm else [], contract)
        outcome = outcomes_by_month(db)[labelled_month]
        if outcome.awaiting_confirmation:
            raise InputError(outcome.awaiting_confirmation)
        if before.is_known and outcome.known < before.known and source is not LeaverList and not replace:
            raise InputError(
                "outcome_file_knows_fewer", month=month, before=before.known, after=outcome.known
            )
    return outcome


def _refuse_several_months(db: Database, part: Part, contract: Contract, zone: str) -> None:
    (columns,) = month_columns(db, [part], contract)
    if columns and len(months := months_of(db, part, columns, contract, None, zone)) > 1:
        raise InputError(
            "outcome_file_spans_months", source=part.title, column=",".join(columns), count=len(months)
        )


def _refuse_unnamed_label(db: Database, part: Part, snapshot: Snapshot, contract: Contract) -> None:
    """Refuse a file that seems to have a label column, since its stayers would count as leavers.

    A true list of leavers may have a flag such as `ported`, but it does not hold most of the subscribers.
    """
    others = [
        name for name in part.fields if len(part.fields) > 1 and not find_name(name, [contract.id or "id"])
    ]
    named = [name for name in others if _LABEL_NAME.fullmatch(re.sub(r"[\W_]", "", name_key(name)))]
    for name in dict.fromkeys(named + others if 2 * part.rows > snapshot.rows else named):
        cells = distinct_cells(db, part, name, reading=contract.reading, limit=MAX_LABEL_SPELLINGS)
        classes = {KNOWN_LABELS.get(label_key(row["text"])) for row in cells if row["text"]}
        has_blanks = not all(row["text"] for row in cells)
        if classes == {0, 1} or (name in named and (classes == {0} or (classes == {1} and has_blanks))):
            raise InputError(
                "outcome_label_unnamed" if 0 in classes else "outcome_label_unnamed_with_blanks",
                source=part.title,
                column=name,
            )


def _labels(db: Database, part: Part, column: str, contract: Contract) -> dict[str, int]:
    """Return 1 or 0 for each cell of the label column. Unlike an extract, the file may hold only leavers."""
    cells = distinct_cells(db, part, column, reading=contract.reading, limit=MAX_LABEL_SPELLINGS)
    texts = {row["cell"]: row["text"] for row in cells if row["text"]}
    if not (means_staying(column) and contract.positive is None) and all(
        mean_the_same(text, contract.positive or "yes") for text in texts.values()
    ):
        return dict.fromkeys(texts, 1)
    return label_cells(db, [(part, column)], contract)[0]
