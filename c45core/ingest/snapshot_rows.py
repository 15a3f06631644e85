"""Dividing the rows of typed parts into snapshots."""

from collections.abc import Sequence
from dataclasses import dataclass

from c45core.engine.database import Database
from c45core.engine.queries import literal, render
from c45core.ingest.month_columns import months_of
from c45core.ingest.schema_inference import TypedPart
from c45core.warehouse.contract import Contract


@dataclass(frozen=True)
class MonthRows:
    """The rows of a part that have one of `month_cells` in the month column, or else all its rows."""

    typed: TypedPart
    month_cells: Sequence[str]
    zone: str

    def select(self, rows_before: int = 0) -> str:
        """Return a query for the cells. Without an id column, rows are numbered on from `rows_before`."""
        part, keys = self.typed.part, self.typed.keys
        return render(
            "ingest/part_cells",
            rows=f"read_parquet({literal(part.path)})",
            id=part.fields.get(keys.id or ""),
            label=part.fields.get(keys.label or ""),
            month_fields=[part.fields[name] for name in keys.months],
            labels=keys.labels,
            month_cells=self.month_cells,
            zone=self.zone,
            rows_before=rows_before,
        )


@dataclass(frozen=True)
class SnapshotRows:
    """The rows of one snapshot, which may come from several parts."""

    name: str
    month: str | None
    month_rows: list[MonthRows]

    @property
    def month_column(self) -> str | None:
        """The column that gave the rows their month, or None if a flag or a file's name did."""
        return next(filter(None, (",".join(rows.typed.keys.months) for rows in self.month_rows)), None)


def group_by_snapshot(
    db: Database,
    parts: Sequence[TypedPart],
    contract: Contract,
    zone: str,
    month: str | None,
    default_month: str | None = None,
) -> list[SnapshotRows]:
    """Return the undated snapshots, and then the months in calendar order."""
    groups: dict[tuple[str, str | None], list[MonthRows]] = {}
    for typed in parts:
        for part_month, cells in months_of(db, typed.part, typed.keys.months, contract, month, zone).items():
            part_month = part_month or default_month
            name = part_month or typed.part.origin.group
            groups.setdefault((name, part_month), []).append(MonthRows(typed, cells, zone))
    snapshots = [SnapshotRows(*key, rows) for key, rows in groups.items()]
    return sorted(snapshots, key=lambda snapshot: snapshot.month or "")
