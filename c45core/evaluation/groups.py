"""A model's metrics for each group of subscribers, which show whether it treats the groups alike."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

from c45core.attributes.eligibility import create_eligible_table
from c45core.attributes.inputs import Inputs
from c45core.attributes.vocabulary import Vocabulary
from c45core.engine.database import Database, Record, Relation
from c45core.evaluation.why.cases import Months, column_inputs
from c45core.evaluation.why.grids import MAX_RANGES_LISTED, Grid, find_grids
from c45core.reading.names import find_name
from c45core.tree.using.phrasing import word_condition
from c45core.warehouse.contract import MIN_SHARING, Contract
from c45core.warehouse.named_columns import as_text
from c45core.warehouse.snapshots import Snapshot
from c45core.wording import Language

# Only so many of the commonest values get a group of their own.
MAX_VALUES = 30
# An AUC from fewer leavers or stayers is noise, and its interval is far too narrow.
MIN_CLASS = 5
# A column is numeric if this share of its cells are numbers. The rest may be words for "unknown".
MIN_PARSED_SHARE = 0.9
Z_95 = 1.959964


@dataclass(frozen=True)
class GroupRequest:
    column: str
    list_share: Callable[[int], float]  # the list's size, as a share of that many eligible subscribers
    language: Language = "en"


@dataclass(frozen=True)
class Groups:
    column: str
    list_share: float
    # By group: the share of all its eligible subscribers on the month's issued list, if there is one.
    share_targeted: dict[str, float]


@dataclass(frozen=True)
class GroupMetrics:
    """`rows` counts subscribers, and all else is weighted. A very small group has no metrics."""

    group: str
    rows: int
    churn_rate: float | None = None
    mean_probability: float | None = None
    calibration_gap: float | None = None  # the mean probability minus the churn rate
    calibration_gap_interval: tuple[float, float] | None = None
    auc: float | None = None
    auc_interval: tuple[float, float] | None = None
    brier: float | None = None
    share_listed: float | None = None  # on a list of the riskiest subscribers of all groups together
    leavers_listed: float | None = None  # the same share, of the group's leavers


@dataclass(frozen=True)
class Grouping:
    db: Database
    groups: Groups
    members: Relation  # the `id` and `cell` of each eligible subscriber
    names: dict[int, str]  # by cell

    def measure(self, scores: Relation) -> tuple[GroupMetrics, ...]:
        context = {"scores": scores, "members": self.members, "share": self.groups.list_share}
        rows = self.db.rows("evaluation/groups.metrics", **context)
        return tuple(_metrics(self.names[row["cell"]], row) for row in rows)


@contextmanager
def divide_into_groups(
    db: Database, cases: Relation, snapshot: Snapshot, contract: Contract, request: GroupRequest
) -> Iterator[Grouping]:
    """Divide a month by a column's values or ranges, so that each group has enough of the test `cases`.

    A column that identifies people is refused, and rare values are pooled, as in `churn why --by`.
    """
    typed = _with_type_of_ignored(db, snapshot, contract, request.column)
    inputs = column_inputs(db, typed, Months((), snapshot), request.column)
    (column,) = inputs.attributes
    with ExitStack() as tables:
        subscribers = tables.enter_context(inputs.create_view(db, [snapshot]))
        tested = tables.enter_context(
            db.create_temp_table("evaluation/comparison.with_attributes", cases=cases, table=subscribers)
        )
        (grid,) = find_grids(db, tested, [column], None if column.is_numeric else MAX_VALUES)
        grid = _without_small_ranges(grid, db.rows("evaluation/groups.sizes", table=tested, grid=grid))
        if eligible := create_eligible_table(db, contract, [snapshot]):
            tables.enter_context(eligible)
        members = tables.enter_context(
            db.create_temp_table("evaluation/groups.members", table=subscribers, grid=grid, eligible=eligible)
        )
        attribute = Vocabulary(inputs, request.language, contract.names).for_display(grid.attribute)
        names = {
            cell: word_condition(grid.condition(0, cell, cell), [attribute], request.language)
            for cell in range(grid.missing + 1)
        }
        counts = db.rows("evaluation/groups.targeted", members=members, month=snapshot.name)
        has_list = any(row["count_targets"] for row in counts)
        targeted = {
            names[row["cell"]]: row["count_targets"] / row["count_rows"]
            for row in counts
            if has_list and row["count_rows"] >= MIN_SHARING
        }
        share = request.list_share(sum(row["count_rows"] for row in counts))
        yield Grouping(db, Groups(column.name, share, targeted), members, names)


def _with_type_of_ignored(db: Database, snapshot: Snapshot, contract: Contract, name: str) -> Contract:
    """A column that was ignored when it was loaded is stored as text, even if it holds ages or dates."""
    spelling, stored = contract.find(name), find_name(name, snapshot.columns)
    if not (spelling and stored and contract.columns[spelling] == "ignore"):
        return contract
    if snapshot.columns[stored] != "category":
        return contract
    as_written = Inputs(as_text(contract, [spelling]), (spelling,))
    with as_written.create_view(db, [snapshot]) as cells:
        counts = db.row("evaluation/groups.kinds", table=cells, source=as_written.attributes[0].source)
    if counts["count_values"] >= MAX_RANGES_LISTED:
        if counts["count_numbers"] >= MIN_PARSED_SHARE * counts["count_cells"] and not counts["count_codes"]:
            return contract.with_columns(contract.columns | {spelling: "number"})
        if counts["count_dates"] >= MIN_PARSED_SHARE * counts["count_cells"] and snapshot.month:
            return contract.with_columns(contract.columns | {spelling: "date"})
    return contract


def _without_small_ranges(grid: Grid, counts: Sequence[Record]) -> Grid:
    """Merge each range that holds too few subscribers with its neighbour."""
    by_cell = {row["cell"]: row["count_rows"] for row in counts}
    edges, sizes = [*grid.edges], [by_cell.get(cell, 0) for cell in range(len(grid.edges) + 1)]
    while edges and min(sizes) < MIN_SHARING:
        edge = min(sizes.index(min(sizes)), len(edges) - 1)
        del edges[edge]
        sizes[edge : edge + 2] = [sizes[edge] + sizes[edge + 1]]
    return replace(grid, edges=tuple(edges))


def _metrics(name: str, row: Record) -> GroupMetrics:
    rows, leavers = row["count_rows"], row["count_leavers"]
    if rows < MIN_SHARING:
        return GroupMetrics(name, rows)
    gap, gap_margin = row["mean_probability"] - row["churn_rate"], Z_95 * row["gap_error"]
    metrics = GroupMetrics(
        name,
        rows,
        row["churn_rate"],
        row["mean_probability"],
        gap,
        (gap - gap_margin, gap + gap_margin),
        brier=row["brier"],
        share_listed=row["share_listed"],
    )
    if min(leavers, rows - leavers) < MIN_CLASS:
        return metrics
    auc, margin = row["auc"], Z_95 * row["auc_error"]
    interval = (max(auc - margin, 0.0), min(auc + margin, 1.0))
    return replace(metrics, auc=auc, auc_interval=interval, leavers_listed=row["leavers_listed"])
