"""Preparing the training data: splitting it, selecting and screening attributes, hiding personal values."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from c45core.attributes.derived import Derived
from c45core.attributes.inputs import Inputs
from c45core.attributes.personal import (
    MIN_ROWS_TO_POOL,
    ValueCounts,
    count_values,
    describe_codes,
    find_personal,
    generalise_rare_values,
    personal_among,
)
from c45core.attributes.screening import Screening, screen
from c45core.attributes.time_counters import find_time_counters
from c45core.engine.database import Database, Record, TempTable
from c45core.errors import InputError
from c45core.models.plan import TrainingPlan
from c45core.models.repeats import Repeats, drop_repeats_of_test_rows, find_person, find_repeats
from c45core.models.training_set import SETS, SplitGroups, create_training_table
from c45core.progress import stage
from c45core.tree.cases import Cases, Column
from c45core.tree.growing.gain_table import gain_table
from c45core.wording import Message

# With fewer rows than this, or fewer leavers or stayers in any of the three sets, nothing is held out.
MIN_ROWS_TO_HOLD_OUT, MIN_CLASS_IN_SET = 100, 5
# Feature selection keeps this many derived attributes. It ranks them on a sample, a batch at a time.
MAX_SELECTED, SAMPLE_ROWS, BATCH_SIZE = 60, 40_000, 200
# The columns of the training table that are not attributes.
CARRIED = ("snapshot", "id", "churned", "weight", "fold", "is_tested")


@dataclass(frozen=True)
class TrainingData:
    train: TempTable  # the training and validation sets; `is_held_out` marks the validation set
    test: TempTable
    holds_out: bool  # False if there are too few rows to split. Both tables then have all the rows.
    set_rows: dict[str, int]
    churn_rate: float
    is_weighted: bool
    groups: SplitGroups | None
    repeats: tuple[Message, ...]  # on the rows that were dropped because they repeat test rows
    screening: Screening
    pooled: list[str]  # the columns whose rare values were pooled
    derived: tuple[Derived, ...]

    @property
    def rows(self) -> int:
        return sum(self.set_rows.values())


@dataclass
class _Identities:
    """What the extract's own columns show about who the rows belong to."""

    groups: SplitGroups | None
    personal: dict[Column, ValueCounts] = field(default_factory=dict)
    repeats: list[Repeats] = field(default_factory=list)


@contextmanager
def prepare_training_data(db: Database, plan: TrainingPlan) -> Iterator[TrainingData]:
    """Yield the rows to train and to test a model on. Their tables are dropped after the block."""
    with ExitStack() as tables:
        with stage(0.15):
            data = _prepare(db, plan, tables)
        yield data


def _prepare(db: Database, plan: TrainingPlan, tables: ExitStack) -> TrainingData:
    def load(inputs: Inputs, groups: SplitGroups | None) -> TempTable:
        tables.close()  # Only one copy of the rows exists at a time.
        return tables.enter_context(
            create_training_table(db, plan.snapshots, inputs, groups=groups, compress=True)
        )

    inputs, household = Inputs.all_of(plan.contract), plan.contract.household
    identities = _Identities(SplitGroups.of_households(household) if household else None)
    if inputs.names:
        table, identities = _find_identities(db, plan, inputs, identities.groups, load)
    elif not plan.derivable:
        raise InputError("training_no_columns")
    groups, personal = identities.groups, identities.personal
    derived = select_derived(db, plan, groups, [column.name for column in personal])
    if derived or plan.formulas:
        inputs = Inputs.all_of(plan.contract, derived, plan.formulas)
        table = load(inputs, groups)
    if plan.formulas:
        personal |= find_personal(db, table, inputs.only(inputs.used_formulas), plan.has_ids)

    key = "unit" if groups else "id"
    carried = [*dict.fromkeys([*CARRIED, key])]
    columns = [*carried, *(column.source for column in inputs.attributes)]
    notes = [drop_repeats_of_test_rows(db, table, repeats, columns) for repeats in identities.repeats]
    sets = db.rows("models/split.sizes", table=table)
    holds_out, rows = _can_hold_out(sets), sum(size["rows"] for size in sets)

    def part(is_tested: bool) -> TempTable:
        return db.create_temp_view(
            "models/split.part", table=table, is_tested=is_tested if holds_out else None
        )

    pooled = []
    with part(is_tested=False) as train:
        screening = _screen(db, train, inputs, key, personal)
        if rows >= MIN_ROWS_TO_POOL:
            pooled = generalise_rare_values(db, table, train, screening.kept, personal, carried)
    return TrainingData(
        train=tables.enter_context(part(is_tested=False)),
        test=tables.enter_context(part(is_tested=True)),
        holds_out=holds_out,
        set_rows={size["name"]: size["rows"] for size in sets} if holds_out else {"train": rows},
        churn_rate=sum(size["leaver_weight"] for size in sets) / sum(size["weight"] for size in sets),
        is_weighted=any(size["weighted_rows"] for size in sets),
        groups=groups,
        repeats=tuple(notes),
        screening=screening,
        pooled=[column.name for column in pooled],
        derived=tuple(derived),
    )


def _find_identities(
    db: Database,
    plan: TrainingPlan,
    inputs: Inputs,
    groups: SplitGroups | None,
    load: Callable[[Inputs, SplitGroups | None], TempTable],
) -> tuple[TempTable, _Identities]:
    """Load the extract's own columns, and look for personal columns, a person's key and repeated rows."""
    with stage(0.35):
        table = load(inputs, groups)
    with stage(0.25):
        cardinalities = count_values(db, table, inputs.attributes)
        codes = describe_codes(db, table, inputs, cardinalities)
    personal = personal_among(codes, plan.has_ids)
    needs_id = not (groups or plan.has_ids)
    person = find_person(db, table, codes, personal) if needs_id else None
    key = "unit" if groups else "id"
    repeats = [] if person else find_repeats(db, table, key, cardinalities, codes, personal)
    for household in (repeat for repeat in repeats if not repeat.is_whole_row):
        column = household.columns[0]
        if needs_id or (household.has_large_groups and not groups):
            person = column
        # An amount that identifies only a few households is still worth training on.
        if 2 * household.rows > codes[column].subscribers:
            personal[column] = codes[column]
    if person:
        # Rows of one person now share a set, so only repeats between different people remain to be found.
        groups = SplitGroups((person.name,))
        table = load(inputs, groups)
        repeats = find_repeats(db, table, "unit", cardinalities, codes, personal)
    return table, _Identities(groups, personal, repeats)


def select_derived(
    db: Database, plan: TrainingPlan, groups: SplitGroups | None, personal: Collection[str]
) -> list[Derived]:
    """Return each log's basic summaries, and the other derived attributes with the most information gain.

    The gain is measured on the training set alone. Personal columns and time counters get no trend.
    """
    numbers = [trend.column for trend in plan.derivable if trend.summary == "change" and trend.column]
    skipped = {*personal, *find_time_counters(db, plan.contract, plan.snapshots[-1], numbers)}
    allowed = [attribute for attribute in plan.derivable if attribute.log or attribute.column not in skipped]
    candidates = [attribute.name for attribute in allowed if not attribute.is_basic]
    if len(candidates) <= MAX_SELECTED:
        return allowed
    share = SAMPLE_ROWS / sum(snapshot.rows for snapshot in plan.snapshots)
    gains: dict[str, float] = {}
    all_inputs, tables = plan.inputs, [snapshot.table for snapshot in plan.snapshots]
    with db.create_temp_table("models/sample.ids", tables=tables, share=share) as sample:
        for start in range(0, len(candidates), BATCH_SIZE):
            inputs = all_inputs.only(candidates[start : start + BATCH_SIZE])
            with create_training_table(db, plan.snapshots, inputs, "train", groups, among=sample) as rows:
                if db.count_rows(rows):
                    cases = Cases(rows, inputs.attributes, (0, 1), "churned")
                    gains |= {row.attribute: row.gain for row in gain_table(db, cases)}
    best = set(sorted(candidates, key=lambda name: -round(gains.get(name, 0), 9))[:MAX_SELECTED])
    return [attribute for attribute in allowed if attribute.is_basic or attribute.name in best]


def _screen(
    db: Database, train: TempTable, inputs: Inputs, key: str, personal: Collection[Column]
) -> Screening:
    keep, derived = inputs.contract.keep, inputs.derived
    screening = screen(
        db,
        train,
        inputs.attributes,
        label="churned",
        id=key,
        keep=keep,
        personal=personal,
        formulas=inputs.formulas,
    )
    # The user did not supply the derived attributes, so only a possible leak among them is reported.
    findings = [f for f in screening.findings if f.column not in derived or f.kind in ("leak", "suspect")]
    if not screening.kept and not findings:
        raise InputError("training_no_columns")
    if not screening.kept:
        reasons = [Message("column_left_out", {"column": f.column, "reason": f.reason}) for f in findings]
        can_keep = any(finding.kind != "constant" for finding in findings)
        raise InputError("training_all_left_out" if can_keep else "training_all_constant", reasons=reasons)
    return replace(screening, findings=findings)


def _can_hold_out(sets: list[Record]) -> bool:
    leavers = [size["leavers"] for size in sets]
    stayers = [size["rows"] - size["leavers"] for size in sets]
    if not sum(leavers) or not sum(stayers):
        raise InputError("training_one_class_remains")
    has_both_classes = len(sets) == len(SETS) and min(leavers + stayers) >= MIN_CLASS_IN_SET
    return sum(leavers + stayers) >= MIN_ROWS_TO_HOLD_OUT and has_both_classes
