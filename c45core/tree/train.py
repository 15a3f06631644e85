"""Train a tree. Each mode is a setting of one grower, followed by its own pruning passes."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from c45core.engine.database import Database
from c45core.errors import InputError
from c45core.tree.cases import Cases
from c45core.tree.growing.bins import bin_edges
from c45core.tree.growing.encoding import Encoding, encode
from c45core.tree.growing.gain_table import ranked_gains
from c45core.tree.growing.grow import Criteria, OnLevel, grow, settle_cuts
from c45core.tree.growing.held_out import Plan, callers_plan, count_held_out, fold_plan, kept_plan
from c45core.tree.growing.nodes import CodeTest, Draft
from c45core.tree.growing.scratch import Scratch
from c45core.tree.model import EPSILON, Cut, Mode, Node, Partition, Presence, Split, Tree
from c45core.tree.pruning.prune import collapse, prune_by_error, prune_by_holdout
from c45core.tree.pruning.raising import prune_with_raising
from c45core.tree.pruning.sizing import Size, Smoothing, choose_size, size_and_smooth

Pruning = Literal["error", "holdout", "none"]

# Up to this many rows, a ranking tree is sized by cross-validation, so that every row can grow it.
CROSS_VALIDATED_ROWS = 50_000


@dataclass(frozen=True)
class TreeOptions:
    mode: Mode = "c45"
    min_cases: float | None = None  # None: the mode's own default
    confidence: float = 0.25
    pruning: Pruning = "error"
    subtree_raising: bool = True
    max_leaves: int | None = 150
    max_bins: int | None = 64

    def __post_init__(self) -> None:
        for name, choices in (("mode", get_args(Mode)), ("pruning", get_args(Pruning))):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}.")
        if self.min_cases is not None and not (isinstance(self.min_cases, Real) and self.min_cases > 0):
            raise InputError(f"min_cases must be a number above 0, not {self.min_cases!r}.")
        if not (isinstance(self.confidence, Real) and 0 < self.confidence < 1):
            raise InputError(f"confidence must lie between 0 and 1, not {self.confidence!r}.")
        for name, least in (("max_leaves", 1), ("max_bins", 2)):
            bound = getattr(self, name)
            if bound is not None and not (isinstance(bound, Integral) and int(bound) >= least):
                raise InputError(f"{name} must be None or a whole number from {least} up, not {bound!r}.")


def train_tree(
    database: Database, cases: Cases, options: TreeOptions, on_level: OnLevel | None = None
) -> Tree:
    """Grow and prune. `on_level` hears the depth and the number of open nodes before each level."""
    if not cases.columns:
        raise InputError("There is no attribute to train on.")
    train = {"c45": _train_c45, "ranking": _train_ranking, "paper": _train_paper}[options.mode]
    with Scratch(database, cases) as scratch, database.tuned_for_training(scratch.count_rows):
        root, encoding = train(scratch, options, on_level)
    return Tree(options.mode, encoding.attributes, cases.classes, _nodes(root, options.mode))


def _train_c45(scratch: Scratch, options: TreeOptions, on_level: OnLevel | None) -> tuple[Draft, Encoding]:
    encoding = encode(scratch, edges={})
    many_valued = frozenset(
        field.attribute
        for field in encoding.fields
        if not field.is_numeric and 0.3 * scratch.weight - field.count_codes <= EPSILON
    )
    if len(many_valued) == len(encoding.fields):
        many_valued = frozenset()
    criteria = Criteria("c45", options.min_cases or 2, list(range(len(encoding.fields))), many_valued)
    if options.pruning == "holdout":
        return _grow_and_check(scratch, encoding, criteria, on_level), encoding
    [root] = _grow(scratch, encoding, callers_plan(encoding), criteria, on_level)
    collapse(root)
    if options.pruning == "error" and options.subtree_raising:
        root = prune_with_raising(scratch, encoding, root, options.confidence)
    elif options.pruning == "error":
        prune_by_error(root, options.confidence)
    return root, encoding


def _train_paper(scratch: Scratch, options: TreeOptions, on_level: OnLevel | None) -> tuple[Draft, Encoding]:
    gains = ranked_gains(scratch)
    edges = {
        attribute: [] if gain.threshold is None else [gain.threshold]
        for attribute, gain in gains.items()
        if scratch.cases.columns[attribute].is_numeric
    }
    encoding = encode(scratch, edges)
    criteria = Criteria("paper", options.min_cases or 1, list(gains))
    if options.pruning == "holdout" or (scratch.cases.held_out and options.pruning != "none"):
        return _grow_and_check(scratch, encoding, criteria, on_level), encoding
    [root] = _grow(scratch, encoding, callers_plan(encoding), criteria, on_level)
    return root, encoding


def _train_ranking(
    scratch: Scratch, options: TreeOptions, on_level: OnLevel | None
) -> tuple[Draft, Encoding]:
    numeric = [index for index, column in enumerate(scratch.cases.columns) if column.is_numeric]
    encoding = encode(
        scratch, {} if options.max_bins is None else bin_edges(scratch, numeric, options.max_bins)
    )
    min_cases = options.min_cases or min(max(scratch.weight / 20, 2), max(scratch.weight / 2000, 10))
    criteria = Criteria("ranking", min_cases, list(range(len(encoding.fields))))
    picks_own = not scratch.cases.held_out and options.pruning != "none"
    if not picks_own:
        plan = callers_plan(encoding) if options.pruning == "none" else kept_plan(scratch, encoding)
    elif scratch.count_rows <= CROSS_VALIDATED_ROWS:
        plan = fold_plan(scratch, encoding, folds=3, cross_validate=True)
    else:
        plan = fold_plan(scratch, encoding, folds=10, cross_validate=False)
    roots = _grow(scratch, encoding, plan, criteria, on_level)
    size, smoothing = Size(0.0, options.max_leaves), Smoothing()
    if options.pruning != "none":
        checked = roots[: len(plan.checking)]
        count_held_out(scratch, encoding, plan, checked)
        size, smoothing = choose_size(checked, options.max_leaves, scratch.count_rows)
    size_and_smooth(roots[-1], size, smoothing, pool=picks_own)
    return roots[-1], encoding


def _grow_and_check(
    scratch: Scratch, encoding: Encoding, criteria: Criteria, on_level: OnLevel | None
) -> Draft:
    """Grow, then prune against the caller's held-out cases, or else against a third of all."""
    if scratch.cases.held_out:
        plan = callers_plan(encoding)
    else:
        plan = fold_plan(scratch, encoding, folds=3, cross_validate=False)
    [root] = _grow(scratch, encoding, plan, criteria, on_level)
    count_held_out(scratch, encoding, plan, [root])
    prune_by_holdout(root)
    return root


def _grow(
    scratch: Scratch, encoding: Encoding, plan: Plan, criteria: Criteria, on_level: OnLevel | None
) -> list[Draft]:
    seats = list(enumerate(plan.growing))
    seated = scratch.keep(
        "level", "tree/growing/cases.seated", encoded=plan.table, words=encoding.words, seats=seats
    )
    roots = grow(scratch, encoding, seated, len(seats), criteria, on_level)
    settle_cuts(scratch, encoding, roots)
    return roots


def _nodes(root: Draft, mode: Mode) -> tuple[Node, ...]:
    drafts = root.preorder()
    numbers = {draft: number for number, draft in enumerate(drafts)}
    answers = {root: root.counts / root.weight}
    nodes = []
    for draft in drafts:
        for child in draft.children:
            answers[child] = answers[draft] if child.weight < EPSILON else child.counts / child.weight
        answer = answers[draft] if draft.probabilities is None else draft.probabilities
        nodes.append(
            Node(
                counts=tuple(draft.counts.tolist()),
                probabilities=tuple(answer.tolist()),
                share=0.0 if draft.weight < EPSILON else draft.share,
                split=_split(draft.test, mode) if draft.test else None,
                children=tuple(numbers[child] for child in draft.children),
            )
        )
    return tuple(nodes)


def _split(test: CodeTest, mode: Mode) -> Split:
    if test.threshold is not None:
        return Cut(test.attribute, test.threshold, EPSILON if mode == "c45" else 0.0)
    if test.is_presence:
        return Presence(test.attribute)
    return Partition(test.attribute, tuple(tuple(code - 1 for code in group) for group in test.groups))
