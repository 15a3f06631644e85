"""The uplift blend as one SQL expression, for the operator's database."""

from typing import Any

from c45core.tree.model import Condition
from c45core.tree.using.dialects import dialect_named
from c45core.tree.using.expressions import SqlWriter, chain
from c45core.uplift.blend import TREE
from c45core.uplift.boosters import tree_structures
from c45core.uplift.learners import SHORT_TREES
from c45core.uplift.model import EffectBlend, EffectTree
from c45core.uplift.predict import effects_sql


def blend_sql(blend: EffectBlend, tree: EffectTree, dialect: str, offer: int) -> str:
    """Return what `predict_blend` gives for the offer at that position."""
    sql, learners, own = dialect_named(dialect), blend.learners, blend.offers[offer]
    writer = SqlWriter(tree.shape, sql, sql.known_columns(dict(enumerate(tree.shape.attributes)), None))

    def trees(text: str | None) -> list[str]:
        return [_tree_sql(writer, root) for root in tree_structures(text)] if text else []

    baseline = [sql.factor(learners.intercept), *trees(learners.baseline)]

    def risk(arm: list[str]) -> str:
        return f"(1 / (1 + exp(-({chain(baseline + arm, '+')}))))"

    control = trees(learners.control)
    bound, members = risk(control[:SHORT_TREES]), {TREE: effects_sql(tree, writer)[offer]}
    if fitted := learners.offers[offer]:
        treated, forest = trees(fitted.treated), trees(fitted.forest)
        members |= {
            "forest": f"{chain(forest, '+')} / {len(forest)}",
            "boosted": chain(trees(fitted.boosted), "+"),
            "two_models_short": f"{bound} - {risk(treated[:SHORT_TREES])}",
            "two_models": f"{risk(control)} - {risk(treated)}",
        }
    terms = [f"{sql.factor(weight)} * ({members[name]})" for name, weight in own.weights.items() if weight]
    least, greatest = ("min", "max") if dialect == "sqlite" else ("least", "greatest")
    return f"{greatest}({least}({chain([sql.factor(own.intercept), *terms], '+')},\n{bound}),\n{bound} - 1)"


def _tree_sql(writer: SqlWriter, node: dict[str, Any]) -> str:
    if "leaf_value" in node:
        return writer.dialect.factor(node["leaf_value"])
    attribute = node["split_feature"]
    left, right = (_tree_sql(writer, node[side]) for side in ("left_child", "right_child"))
    if node["decision_type"] == "==":
        codes = [*map(int, str(node["threshold"]).split("||"))]
        tests = [Condition(attribute, only_missing=True)] if 0 in codes else []
        if among := tuple(code - 1 for code in codes if code):
            tests.append(Condition(attribute, among=among))
        return f"case when {' or '.join(map(writer.passes, tests))} then {left}\nelse {right} end"
    # No test holds for a missing number, so it takes the `else`. If training saw none, it counts as zero.
    threshold = node["threshold"]
    if node["default_left"] if node["missing_type"] == "NaN" else threshold >= 0:
        return (
            f"case when {writer.passes(Condition(attribute, above=threshold))} then {right}\nelse {left} end"
        )
    return f"case when {writer.passes(Condition(attribute, up_to=threshold))} then {left}\nelse {right} end"
