"""The grower. It works a level at a time: count, choose, route. Only splits and class weights come back."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa

from c45core.engine.database import ROWS
from c45core.errors import InputError
from c45core.progress import reach
from c45core.tree.growing.encoding import Encoding, Field
from c45core.tree.growing.nodes import CodeTest, Counts, Draft, errors, shares
from c45core.tree.growing.routes import Routes, table_of
from c45core.tree.growing.scratch import Scratch, weight_grid
from c45core.tree.model import EPSILON, Mode

OnLevel = Callable[[int, int], None]

HEIRS = pa.schema({"heir": pa.int64(), "parent": pa.int64(), "sibling": pa.int64()})
ATTRIBUTES = pa.schema(
    {
        "attribute": pa.int64(),
        "word": pa.int32(),
        "shift": pa.int64(),
        "mask": pa.int64(),
        "is_numeric": pa.bool_(),
        "is_many_valued": pa.bool_(),
        "turn": pa.int32(),
    }
)

CUTS = pa.schema({"attribute": pa.int32(), "code": pa.int32(), "next_code": pa.int32()})


@dataclass(frozen=True)
class Criteria:
    """`order` lists the attributes as they take their turn: for a tie, or in mode "paper" for a level."""

    mode: Mode
    min_cases: float
    order: list[int]
    many_valued: frozenset[int] = frozenset()
    chooser: str = "tree/growing/choose_splits"  # the query that holds the criterion
    chooser_context: dict[str, Any] = field(default_factory=dict)
    max_depth: int | None = None


@dataclass
class Level:
    """Nodes by their number in the database. Those below `count_nodes` are counted from their cases.

    The others are heirs: a parent's counts less those of its smaller child. Counted nodes from
    `open_counted` on are finished, and are there only to be subtracted.
    """

    nodes: list[Draft]
    count_nodes: int
    open_counted: int
    heirs: list[tuple[int, int, int]] = field(default_factory=list)


def grow(
    scratch: Scratch,
    encoding: Encoding,
    seated: str,
    count_roots: int,
    criteria: Criteria,
    on_level: OnLevel | None,
) -> list[Draft]:
    """Grow a tree from each root of `seated`, all in the same queries. That table is used up."""
    classes = range(len(scratch.cases.classes))
    roots = [
        Draft(counts)
        for counts in class_weights(
            scratch.db.fetch("tree/growing/cases.class_weights", cases=seated), count_roots, len(classes)
        )
    ]
    if not any(root.weight for root in roots):
        raise InputError("No case has a label, so there is nothing to learn from.")
    context = _level_context(scratch, encoding, criteria)
    level, cases, counts, depth = Level(roots, count_roots, count_roots), seated, None, 0
    while open_nodes := [node for node in level.nodes if _is_open(node, criteria)]:
        if on_level:
            on_level(depth, len(open_nodes))
        reach(1 - _work_left(open_nodes, criteria) / _work_left(roots, criteria))
        counts = scratch.keep(
            "counts",
            "tree/growing/count_level",
            cases=cases,
            count_nodes=level.count_nodes,
            open_counted=level.open_counted,
            counts=counts,
            heirs=scratch.put("heirs", table_of(level.heirs, HEIRS)) if level.heirs else None,
            **context,
        )
        # DuckDB binds a fetched query twice, and this one is long.
        chosen = scratch.keep("chosen", criteria.chooser, counts=counts, depth=depth, **context)
        parents = _split(level, scratch.db.fetch(ROWS, table=chosen), encoding, criteria)
        if depth + 1 == criteria.max_depth:
            break
        level = _next_level(parents, criteria, subtract=criteria.mode == "ranking")
        if level.nodes:
            numbers = {node: number for number, node in enumerate(level.nodes)}
            routes = Routes(encoding)
            for number, (test, parent) in parents.items():
                children = parent.children
                routes.add(
                    number,
                    test,
                    [numbers.get(child) for child in children],
                    [child.share for child in children],
                )
            grid = weight_grid(max(parent.weight for _, parent in parents.values()))
            first_heir = level.count_nodes if level.heirs else None
            cases = scratch.keep(
                "level",
                "tree/growing/route_cases",
                cases=cases,
                grid=grid,
                first_heir=first_heir,
                **routes.put(scratch),
            )
        depth += 1
    scratch.db.drop(cases, *([counts] if counts else []))
    return roots


def class_weights(rows: pa.Table, count_nodes: int, count_classes: int) -> Counts:
    """Turn rows of (node, label, weight) into a row of class weights for each node."""
    weights = np.zeros((count_nodes, count_classes))
    weights[rows["node"].to_numpy(), rows["label"].to_numpy()] = rows["weight"].to_numpy()
    return weights


def _level_context(scratch: Scratch, encoding: Encoding, criteria: Criteria) -> dict[str, Any]:
    attributes = [
        (f.attribute, f.word, f.shift, f.mask, f.is_numeric, f.attribute in criteria.many_valued, turn)
        for turn, f in enumerate(encoding.fields[attribute] for attribute in criteria.order)
    ]
    return {
        "mode": criteria.mode,
        "classes": range(len(scratch.cases.classes)),
        "words": encoding.words,
        "attribute_bits": len(encoding.fields).bit_length(),
        "code_bits": max(field.bits for field in encoding.fields),
        "min_cases": float(criteria.min_cases),
        "attributes": scratch.keep(
            "attributes", ROWS, table=scratch.put("rows", table_of(attributes, ATTRIBUTES))
        ),
        "numeric_attributes": [field.attribute for field in encoding.fields if field.is_numeric],
        "close_values": encoding.close_values if criteria.mode == "c45" else None,
        **criteria.chooser_context,
    }


def _work_left(nodes: list[Draft], criteria: Criteria) -> float:
    """Each case has about so many levels ahead of it."""
    return sum(node.weight * math.log2(1 + node.weight / criteria.min_cases) for node in nodes)


def _is_open(node: Draft, criteria: Criteria) -> bool:
    return 2 * criteria.min_cases - node.weight <= EPSILON and errors(node.counts) >= EPSILON


def _split(
    level: Level, chosen: pa.Table, encoding: Encoding, criteria: Criteria
) -> dict[int, tuple[CodeTest, Draft]]:
    """Give children to the nodes that SQL chose a test for."""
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
        test, branches, missing = _branches(rows, encoding.fields[rows[0]["attribute"]], criteria.mode)
        node.test, node.charge = test, rows[0]["charge"]
        parts = shares([float(counts.sum()) for counts in branches])
        if (whole := rows[0].get("missing_branch")) is not None:  # The criterion sends them one way.
            parts = [float(branch == whole) for branch in range(len(branches))]
        for known, share in zip(branches, parts, strict=True):
            node.children.append(Draft(known + share * missing if share > EPSILON else known, share))
        parents[number] = (test, node)
    return parents


def _branches(rows: list[dict[str, Any]], field: Field, mode: Mode) -> tuple[CodeTest, list[Counts], Counts]:
    """Return a test, the class weights that it sends down each branch, and those that it shares out."""
    nothing = np.zeros_like(rows[0]["counts"])
    sides = [sum((row["counts"] for row in rows if row["side"] == side), nothing) for side in range(3)]
    place = rows[0]["place"]
    if place is None and mode == "ranking":
        return CodeTest(field.attribute), [sides[1], sides[0]], nothing
    if field.is_numeric:
        [next_code] = [row["least_code"] for row in rows if row["side"] == 2]
        return CodeTest(field.attribute, cut=int(place), next_code=next_code), sides[1:], sides[0]
    if mode == "ranking":
        groups = tuple(
            tuple(sorted(row["value_code"] for row in rows if row["side"] == side)) for side in (1, 2)
        )
        return CodeTest(field.attribute, groups=groups), sides[1:], sides[0]
    by_code = {row["value_code"]: row["counts"] for row in rows if row["side"]}
    # C4.5 keeps a branch for every declared value; the paper drops those that no case takes.
    codes = range(1, field.count_codes + 1) if mode == "c45" else sorted(by_code)
    test = CodeTest(field.attribute, groups=tuple((code,) for code in codes))
    return test, [by_code.get(code, nothing) for code in codes], sides[0]


def _next_level(parents: dict[int, tuple[CodeTest, Draft]], criteria: Criteria, *, subtract: bool) -> Level:
    counted: list[Draft] = []
    finished: list[Draft] = []
    heirs: list[tuple[Draft, int, Draft]] = []
    for number, (_, parent) in parents.items():
        children = [child for child in parent.children if _is_open(child, criteria)]
        if subtract:
            smaller, larger = sorted(parent.children, key=lambda child: child.weight)
            if larger in children:
                children.remove(larger)
                heirs.append((larger, number, smaller))
                finished += [] if children else [smaller]
        counted += children
    nodes = counted + finished + [heir for heir, _, _ in heirs]
    numbers = {node: number for number, node in enumerate(nodes)}
    subtractions = [(numbers[heir], parent, numbers[sibling]) for heir, parent, sibling in heirs]
    return Level(nodes, len(counted) + len(finished), len(counted), subtractions)


def settle_cuts(scratch: Scratch, encoding: Encoding, roots: list[Draft]) -> None:
    """Move every cut to the middle of the gap that it lies in, and give it its threshold."""
    cuts = [
        (node, node.test, (node.test.attribute, node.test.cut, node.test.next_code))
        for root in roots
        for node in root.preorder()
        if node.test and node.test.cut is not None and node.test.next_code is not None
    ]
    settled = {}
    if cuts and encoding.ranks:
        gaps = scratch.put("cuts", table_of(sorted({gap for _, _, gap in cuts}), CUTS))
        for row in scratch.db.rows("tree/growing/settle_cuts", cuts=gaps, values=encoding.ranks):
            settled[row["attribute"], row["cut"], row["next_code"]] = (row["code"], row["threshold"])
    for node, test, gap in cuts:
        attribute, code, next_code = gap
        if (edges := encoding.fields[attribute].edges) is not None:
            middle = (code + next_code - 1) // 2
            settled[gap] = (middle, edges[middle - 1])
        node.test = replace(test, cut=settled[gap][0], threshold=settled[gap][1])
