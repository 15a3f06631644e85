"""Train a tree. Each mode is a setting of one grower, followed by its own pruning passes."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from c45core.engine.database import ROWS, Database
from c45core.errors import InputError
from c45core.tree.cases import Cases, TrainingSession, training_session
from c45core.tree.growing.bins import bin_edges
from c45core.tree.growing.encoding import Encoding, encode
from c45core.tree.growing.gain_table import ranked_gains
from c45core.tree.growing.grow import Criteria, grow, start_at_roots
from c45core.tree.growing.nodes import GrowingNode
from c45core.tree.growing.validation import Folds, count_validation_cases, hashed_folds
from c45core.tree.model import EPSILON, Mode, Node, Tree
from c45core.tree.pruning.prune import collapse, prune_by_error, prune_by_holdout
from c45core.tree.pruning.raising import prune_with_raising
from c45core.tree.pruning.sizing import Size, Smoothing, choose_size, size_and_smooth

Pruning = Literal["error", "holdout", "none"]

# Up to this many rows, a ranking tree is sized by cross-validation, so that every row can grow it.
CROSS_VALIDATED_ROWS = 50_000


@dataclass(frozen=True)
class TreeOptions:
    """The settings of the grower and of pruning. `C45Classifier` describes them."""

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
                raise InputError(
                    "parameter_not_a_choice",
                    name=name,
                    choices=", ".join(choices),
                    given=repr(getattr(self, name)),
                )
        if self.min_cases is not None and not (isinstance(self.min_cases, Real) and self.min_cases > 0):
            raise InputError("parameter_min_cases", given=repr(self.min_cases))
        if not (isinstance(self.confidence, Real) and 0 < self.confidence < 1):
            raise InputError("parameter_confidence", given=repr(self.confidence))
        for name, minimum in (("max_leaves", 1), ("max_bins", 2)):
            bound = getattr(self, name)
            if bound is not None and not (isinstance(bound, Integral) and int(bound) >= minimum):
                raise InputError("parameter_bad_limit", name=name, minimum=minimum, given=repr(bound))


def train_tree(db: Database, cases: Cases, options: TreeOptions) -> Tree:
    """Grow a tree and prune it."""
    if not cases.columns:
        raise InputError("fit_no_attributes")
    train = {"c45": _train_c45, "ranking": _train_ranking, "paper": _train_paper}[options.mode]
    with training_session(db, cases) as session, db.tuned_for_short_queries(session.count_rows):
        root, encoding = train(session, options)
    return Tree(options.mode, encoding.attributes, cases.classes, _finished_nodes(root, options.mode))


def _train_c45(session: TrainingSession, options: TreeOptions) -> tuple[GrowingNode, Encoding]:
    encoding = encode(session, edges={})
    many_valued = frozenset(
        field.attribute
        for field in encoding.fields
        if not field.is_numeric and 0.3 * session.weight - field.count_codes <= EPSILON
    )
    if len(many_valued) == len(encoding.fields):
        many_valued = frozenset()
    criteria = Criteria("c45", options.min_cases or 2, range(len(encoding.fields)), many_valued)
    if options.pruning == "holdout":
        return _grow_with_holdout(encoding, criteria), encoding
    [root] = _grow(encoding, Folds(encoding.table), criteria)
    collapse(root)
    if options.pruning == "error" and options.subtree_raising:
        root = prune_with_raising(encoding, root, options.confidence)
    elif options.pruning == "error":
        prune_by_error(root, options.confidence)
    return root, encoding


def _train_paper(session: TrainingSession, options: TreeOptions) -> tuple[GrowingNode, Encoding]:
    gains = ranked_gains(session)
    edges = {
        attribute: [] if gain.threshold is None else [gain.threshold]
        for attribute, gain in gains.items()
        if session.cases.columns[attribute].is_numeric
    }
    encoding = encode(session, edges)
    criteria = Criteria("paper", options.min_cases or 1, order=list(gains))
    if options.pruning == "holdout" or (session.cases.held_out and options.pruning != "none"):
        return _grow_with_holdout(encoding, criteria), encoding
    [root] = _grow(encoding, Folds(encoding.table), criteria)
    return root, encoding


def _train_ranking(session: TrainingSession, options: TreeOptions) -> tuple[GrowingNode, Encoding]:
    encoding = encode(session, {} if options.max_bins is None else bin_edges(session, options.max_bins))
    # A leaf needs ten cases for a usable rate, and more in large data. Tiny data must still be able to split.
    min_cases = options.min_cases or min(max(session.weight / 20, 2), max(session.weight / 2000, 10))
    if options.pruning == "none":
        folds = Folds(encoding.table)
    elif session.cases.held_out:
        # The cases are read for training and again for validation. A table saves encoding them twice.
        folds = Folds(session.create_table(ROWS, table=encoding.table))
    elif session.count_rows <= CROSS_VALIDATED_ROWS:
        folds = hashed_folds(encoding, folds=3, cross_validate=True)
    else:
        folds = hashed_folds(encoding, folds=10, cross_validate=False)
    # Pruning to `max_leaves` would remove what grows below the weakest of twice as many splits.
    best_splits = options.max_leaves and 2 * options.max_leaves
    criteria = Criteria("ranking", min_cases, range(len(encoding.fields)), best_splits=best_splits)
    roots = _grow(encoding, folds, criteria)
    size, smoothing = Size(0.0, options.max_leaves), Smoothing()
    if options.pruning != "none":
        validated = roots[: len(folds.validation)]
        count_validation_cases(encoding, folds, validated)
        size, smoothing = choose_size(validated, options.max_leaves, session.count_rows)
    size_and_smooth(roots[-1], size, smoothing, pool=not session.cases.held_out)
    return roots[-1], encoding


def _grow_with_holdout(encoding: Encoding, criteria: Criteria) -> GrowingNode:
    """Grow a tree and prune it against the caller's validation set, or else a third of the cases."""
    if encoding.session.cases.held_out:
        folds = Folds(encoding.table)
    else:
        folds = hashed_folds(encoding, folds=3, cross_validate=False)
    [root] = _grow(encoding, folds, criteria)
    count_validation_cases(encoding, folds, [root])
    prune_by_holdout(root)
    return root


def _grow(encoding: Encoding, folds: Folds, criteria: Criteria) -> list[GrowingNode]:
    with start_at_roots(encoding, folds.table, dict(enumerate(folds.training))) as cases:
        return grow(encoding, cases, len(folds.training), criteria)


def _finished_nodes(root: GrowingNode, mode: Mode) -> tuple[Node, ...]:
    numbers = {node: number for number, node in enumerate(root.preorder())}
    class_shares = {root: root.counts / root.weight}
    nodes = []
    for node in numbers:
        for child in node.children:
            is_empty = child.weight < EPSILON
            class_shares[child] = class_shares[node] if is_empty else child.counts / child.weight
        probabilities = class_shares[node] if node.probabilities is None else node.probabilities
        nodes.append(
            Node(
                counts=tuple(node.counts.tolist()),
                probabilities=tuple(probabilities.tolist()),
                share=0.0 if node.weight < EPSILON else node.share,
                split=node.split.decoded(EPSILON if mode == "c45" else 0.0) if node.split else None,
                children=tuple(numbers[child] for child in node.children),
            )
        )
    return tuple(nodes)
