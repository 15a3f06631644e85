"""The grower, which works a level at a time: count the cases, choose the splits, route the cases.

The rows stay in the database. Only the chosen splits and their class weights come back to Python.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from c45core.engine.database import ROWS, Database, Record, Relation, TempTable
from c45core.errors import InputError
from c45core.progress import reach
from c45core.tree.cases import weight_grid
from c45core.tree.growing.encoding import Encoding, Field
from c45core.tree.growing.nodes import Counts, EncodedSplit, GrowingNode, errors, shares
from c45core.tree.growing.routes import Routes, table_of
from c45core.tree.model import EPSILON, Mode

SUBTRACTIONS = pa.schema({"larger": pa.int64(), "parent": pa.int64(), "smaller": pa.int64()})
CUTS = pa.schema({"attribute": pa.int32(), "code": pa.int32(), "next_code": pa.int32()})


@dataclass(frozen=True)
class Criteria:
    """How splits are chosen, and when growing stops."""

    mode: Mode
    min_cases: float
    order: Sequence[int]  # The earlier attribute wins a tie. In mode "paper" it wins whatever its gain.
    many_valued: frozenset[int] = frozenset()  # C4.5 leaves these attributes out of the average gain.
    query: str = "tree/growing/choose_splits"  # the query that holds the split criterion
    query_context: dict[str, Any] = field(default_factory=dict)
    max_depth: int | None = None
    best_splits: int | None = None  # Growth goes on only below this many splits, those that gain most.


@dataclass
class Level:
    """The nodes of one level, listed by their number in the database.

    The first `count_scanned` are counted from their cases. The others are counted by histogram subtraction:
    the parent's counts minus those of its smaller child. Of the scanned nodes, the first `count_open` may
    split; the others are scanned only to be subtracted.
    """

    nodes: list[GrowingNode]
    count_scanned: int
    count_open: int
    subtractions: list[tuple[int, int, int]] = field(default_factory=list)  # rows of SUBTRACTIONS


def start_at_roots(encoding: Encoding, table: Relation, filters: Mapping[int, str]) -> TempTable:
    """Return the encoded cases with their node. `filters` gives the SQL condition for each root's cases."""
    return encoding.session.db.create_temp_table(
        "tree/growing/cases.at_roots", encoded=table, words=encoding.words, filters=filters
    )


def grow(encoding: Encoding, cases: TempTable, count_roots: int, criteria: Criteria) -> list[GrowingNode]:
    """Grow a tree from each root, all in the same queries. `cases` is overwritten at each level."""
    db = cases.db
    roots = [GrowingNode(counts) for counts in class_weights(encoding, cases, count_roots)]
    if not any(root.weight for root in roots):
        raise InputError("fit_no_labels")
    context = _level_context(encoding, criteria)
    level, depth, gains = Level(roots, count_roots, count_roots), 0, list[float]()
    # The tables keep their names from level to level, so that Spark can reuse the translated SQL.
    with TempTable(db, "counts") as counts, TempTable(db, "chosen") as chosen:
        while open_nodes := [node for node in level.nodes if _is_open(node, criteria)]:
            reach(1 - _work_left(open_nodes, criteria) / _work_left(roots, criteria))
            _count_level(cases, counts, level, context)
            # DuckDB binds a fetched query twice, and this one is long, so its result goes through a table.
            chosen.replace(criteria.query, counts=counts, depth=depth, **context)
            parents = _apply_splits(level, db.fetch(ROWS, table=chosen), encoding, criteria)
            if (depth := depth + 1) == criteria.max_depth:
                break
            if criteria.best_splits:
                gains += (node.net_gain for node in parents.values())
                cutoff = min(heapq.nlargest(criteria.best_splits * count_roots, gains), default=0)
                parents = {number: node for number, node in parents.items() if node.net_gain >= cutoff}
            level = _next_level(parents, criteria)
            if level.nodes:
                _route_cases(cases, encoding, parents, level)
    _set_thresholds(db, encoding, roots)
    return roots


def class_weights(encoding: Encoding, cases: TempTable, count_nodes: int) -> Counts:
    """Return nodes x classes: the weight of the cases that are now at each node."""
    rows = cases.db.fetch("tree/growing/cases.class_weights", cases=cases)
    weights = np.zeros((count_nodes, len(encoding.session.cases.classes)))
    weights[rows["node"].to_numpy(), rows["label"].to_numpy()] = rows["weight"].to_numpy()
    return weights


def _level_context(encoding: Encoding, criteria: Criteria) -> dict[str, Any]:
    """Return the query parameters that are the same for every level."""
    is_many = [attribute in criteria.many_valued for attribute in criteria.order]
    layout = encoding.create_layout(criteria.order, is_many_valued=is_many, priority=range(len(is_many)))
    return {
        "mode": criteria.mode,
        "classes": range(len(encoding.session.cases.classes)),
        "words": encoding.words,
        "attribute_bits": len(encoding.fields).bit_length(),
        "code_bits": max(field.bits for field in encoding.fields),
        "min_cases": float(criteria.min_cases),
        "attributes": layout,
        "numeric_attributes": [field.attribute for field in encoding.fields if field.is_numeric],
        "close_values": encoding.close_values if criteria.mode == "c45" else None,
        **criteria.query_context,
    }


def _work_left(nodes: list[GrowingNode], criteria: Criteria) -> float:
    """Estimate the remaining work: each node's cases, times the levels that a balanced subtree would have."""
    return sum(node.weight * math.log2(1 + node.weight / criteria.min_cases) for node in nodes)


def _is_open(node: GrowingNode, criteria: Criteria) -> bool:
    return 2 * criteria.min_cases - node.weight <= EPSILON and errors(node.counts) >= EPSILON


def _count_level(cases: TempTable, counts: TempTable, level: Level, context: dict[str, Any]) -> None:
    """Replace the counts of the previous level by those of this one."""
    rows = level.subtractions
    with cases.db.register(table_of(rows, SUBTRACTIONS)) if rows else nullcontext() as subtractions:
        counts.replace(
            "tree/growing/count_level",
            cases=cases,
            level=level,
            counts=counts,
            subtractions=subtractions,
            **context,
        )


def _apply_splits(
    level: Level, chosen: pa.Table, encoding: Encoding, criteria: Criteria
) -> dict[int, GrowingNode]:
    """Add children to the nodes for which SQL chose a split, and return those nodes by their number."""
    outcomes = defaultdict(list)
    weights = np.column_stack(
        [chosen[name].to_numpy() for name in chosen.column_names if name.startswith("weight_")]
    )
    for row, counts in zip(chosen.to_pylist(), weights, strict=True):
        outcomes[row["node"]].append({**row, "counts": counts})
    parents = {}
    for number, rows in sorted(outcomes.items()):
        node = level.nodes[number]
        if not _is_open(node, criteria):
            continue
        node.split, branches, missing = _branches(rows, encoding.fields[rows[0]["attribute"]], criteria.mode)
        node.penalty = rows[0]["penalty"]
        fractions = shares([float(counts.sum()) for counts in branches])
        # The uplift criterion sends all missing values down one branch.
        if (missing_branch := rows[0].get("missing_branch")) is not None:
            fractions = [float(branch == missing_branch) for branch in range(len(branches))]
        for known, share in zip(branches, fractions, strict=True):
            node.children.append(GrowingNode(known + share * missing if share > EPSILON else known, share))
        parents[number] = node
    return parents


def _branches(rows: list[Record], field: Field, mode: Mode) -> tuple[EncodedSplit, list[Counts], Counts]:
    """Return a split, the class weights of each branch, and those of the cases to divide among them."""
    zeros = np.zeros_like(rows[0]["counts"])
    missing, *sides = (
        sum((row["counts"] for row in rows if row["side"] == side), zeros) for side in range(3)
    )
    cut = rows[0]["place"]
    if cut is None and mode == "ranking":
        return EncodedSplit(field.attribute), [sides[0], missing], zeros
    if field.is_numeric:
        [next_code] = [row["min_code"] for row in rows if row["side"] == 2]
        return EncodedSplit(field.attribute, cut=int(cut), next_code=next_code), sides, missing
    if mode == "ranking":
        groups = tuple(
            tuple(sorted(row["value_code"] for row in rows if row["side"] == side)) for side in (1, 2)
        )
        return EncodedSplit(field.attribute, groups=groups), sides, missing
    by_code = {row["value_code"]: row["counts"] for row in rows if row["side"]}
    # C4.5 keeps a branch for every declared value; the paper drops those that no case takes.
    codes = range(1, field.count_codes + 1) if mode == "c45" else sorted(by_code)
    split = EncodedSplit(field.attribute, groups=tuple((code,) for code in codes))
    return split, [by_code.get(code, zeros) for code in codes], missing


def _next_level(parents: dict[int, GrowingNode], criteria: Criteria) -> Level:
    scanned: list[GrowingNode] = []
    finished: list[GrowingNode] = []
    subtracted: list[tuple[GrowingNode, int, GrowingNode]] = []
    for number, parent in parents.items():
        children = [child for child in parent.children if _is_open(child, criteria)]
        if criteria.mode == "ranking":  # Its splits are binary, so one child's counts give the other's.
            smaller, larger = sorted(parent.children, key=lambda child: child.weight)
            if larger in children:
                children.remove(larger)
                subtracted.append((larger, number, smaller))
                if not children:
                    finished.append(smaller)
        scanned += children
    nodes = scanned + finished + [larger for larger, _, _ in subtracted]
    numbers = {node: number for number, node in enumerate(nodes)}
    subtractions = [(numbers[larger], parent, numbers[smaller]) for larger, parent, smaller in subtracted]
    return Level(nodes, len(scanned) + len(finished), len(scanned), subtractions)


def _route_cases(cases: TempTable, encoding: Encoding, parents: dict[int, GrowingNode], level: Level) -> None:
    """Move the cases from `parents` to the nodes of the next level."""
    routes = Routes(encoding)
    routes.add_nodes(parents, {node: number for number, node in enumerate(level.nodes)})
    grid = weight_grid(max(parent.weight for parent in parents.values()))
    first = level.count_scanned if level.subtractions else 0
    with routes.registered() as routing:
        cases.replace("tree/growing/route_cases", cases=cases, grid=grid, first_subtracted=first, **routing)


def _set_thresholds(db: Database, encoding: Encoding, roots: list[GrowingNode]) -> None:
    """Move every cut to the middle of the gap between its two sides, and give it its threshold."""
    cuts = [
        (node, split, (split.attribute, split.cut, split.next_code))
        for root in roots
        for node in root.preorder()
        if (split := node.split) and split.cut is not None and split.next_code is not None
    ]
    middles = {}
    if cuts and encoding.ranks:
        with db.register(table_of(sorted({gap for _, _, gap in cuts}), CUTS)) as gaps:
            for row in db.rows("tree/growing/thresholds", cuts=gaps, values=encoding.ranks):
                middles[row["attribute"], row["cut"], row["next_code"]] = (row["code"], row["threshold"])
    for node, split, gap in cuts:
        attribute, code, next_code = gap
        if (edges := encoding.fields[attribute].edges) is not None:
            middle = (code + next_code - 1) // 2
            middles[gap] = (middle, edges[middle - 1])
        node.split = replace(split, cut=middles[gap][0], threshold=middles[gap][1])
