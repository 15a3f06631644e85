"""The LightGBM parameters that a user may set for a built-in member.

They are listed here because every command reads the settings, and importing LightGBM takes a second.
"""

import difflib
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from c45core.errors import InputError
from c45core.records import adapter

Value = bool | int | float
MAX_INTEGER = 2**31 - 1


@dataclass(frozen=True)
class Parameter:
    kind: type
    low: float = 0
    high: float = MAX_INTEGER
    aliases: str = ""
    excludes_low: bool = False


def _share(aliases: str) -> Parameter:
    return Parameter(float, 0, 1, aliases, excludes_low=True)


TUNABLE = {
    "num_iterations": Parameter(
        int,
        1,
        aliases="n_estimators max_iter n_iter nrounds num_boost_round num_iteration num_round num_rounds "
        "num_tree num_trees",
    ),
    "early_stopping_round": Parameter(int, aliases="early_stopping early_stopping_rounds n_iter_no_change"),
    "learning_rate": Parameter(float, aliases="eta shrinkage_rate", excludes_low=True),
    "num_leaves": Parameter(int, 2, 131_072, "max_leaf max_leaf_nodes max_leaves num_leaf"),
    "max_depth": Parameter(int, -1),
    "min_data_in_leaf": Parameter(
        int, aliases="min_child_samples min_data min_data_per_leaf min_samples_leaf"
    ),
    "min_sum_hessian_in_leaf": Parameter(
        float, aliases="min_child_weight min_hessian min_sum_hessian min_sum_hessian_per_leaf"
    ),
    "min_gain_to_split": Parameter(float, aliases="min_split_gain"),
    "bagging_fraction": _share("bagging sub_row subsample"),
    "bagging_freq": Parameter(int, aliases="subsample_freq"),
    "feature_fraction": _share("colsample_bytree sub_feature"),
    "feature_fraction_bynode": _share("colsample_bynode sub_feature_bynode"),
    "extra_trees": Parameter(bool, aliases="extra_tree"),
    "lambda_l1": Parameter(float, aliases="l1_regularization reg_alpha"),
    "lambda_l2": Parameter(float, aliases="l2_regularization lambda reg_lambda"),
    "max_delta_step": Parameter(float, aliases="max_leaf_output max_tree_output"),
    "path_smooth": Parameter(float),
    "min_data_per_group": Parameter(int, 1),
    "max_cat_threshold": Parameter(int, 1),
    "max_cat_to_onehot": Parameter(int, 1),
    "cat_l2": Parameter(float),
    "cat_smooth": Parameter(float),
    "max_bin": Parameter(int, 2, aliases="max_bins"),
    "min_data_in_bin": Parameter(int, 1),
    "bin_construct_sample_cnt": Parameter(int, 1, aliases="subsample_for_bin"),
    "cegb_tradeoff": Parameter(float),
    "cegb_penalty_split": Parameter(float),
    "seed": Parameter(int, aliases="random_seed random_state"),
    "bagging_seed": Parameter(int, aliases="bagging_fraction_seed"),
    "feature_fraction_seed": Parameter(int),
    "extra_seed": Parameter(int),
    "num_threads": Parameter(int, -1, aliases="n_jobs nthread nthreads num_thread"),
}
MAIN_NAMES = {alias: name for name, each in TUNABLE.items() for alias in (name, *each.aliases.split())}

# The best-known parameters that cannot be set, by the sentence that says why.
FIXED = {
    "lightgbm_fixed_probabilities": "objective application loss metric num_class sigmoid boost_from_average "
    "is_unbalance scale_pos_weight pos_bagging_fraction neg_bagging_fraction class_weight",
    "lightgbm_fixed_trees": "boosting boosting_type data_sample_strategy linear_tree "
    "use_missing zero_as_missing",
    "lightgbm_fixed_positions": "categorical_feature monotone_constraints interaction_constraints "
    "feature_contri max_bin_by_feature",
    "lightgbm_fixed_outside": "task config data valid input_model output_model output_result save_binary "
    "snapshot_freq forcedsplits_filename forcedbins_filename parser_config_file machines num_machines "
    "machine_list_filename local_listen_port time_out tree_learner device device_type verbose verbosity",
}
# CART is a single tree, and a forest is a plain mean of its trees.
WITHOUT_MEANING = {
    "cart": ("num_iterations", "early_stopping_round", "learning_rate"),
    "forest": ("early_stopping_round", "learning_rate"),
}


def check_parameters(member: str, given: Mapping[str, Any]) -> dict[str, Value]:
    """Return a member's parameters under their main names. LightGBM would ignore an unknown one."""
    checked: dict[str, Value] = {}
    for key, value in given.items():
        name = _main_name(key)
        if name in WITHOUT_MEANING.get(member, ()):
            raise InputError("lightgbm_without_meaning", name=key, member=member)
        if name in checked:
            raise InputError("lightgbm_given_twice", name=key, main=name)
        checked[name] = _checked_value(key, value, TUNABLE[name])
    has_no_bagging = checked.get("bagging_freq") == 0 or checked.get("bagging_fraction") == 1
    if member == "forest" and has_no_bagging and checked.get("feature_fraction", 1) == 1:
        raise InputError("lightgbm_forest_needs_sampling")
    return checked


def _main_name(key: str) -> str:
    if key in MAIN_NAMES:
        return MAIN_NAMES[key]
    for reason, names in FIXED.items():
        if key in names.split():
            raise InputError(reason, name=key)
    if nearest := difflib.get_close_matches(key, MAIN_NAMES, n=1):
        raise InputError("lightgbm_misspelt", name=key, nearest=MAIN_NAMES[nearest[0]])
    raise InputError("lightgbm_unknown", name=key, known=", ".join(TUNABLE))


def _checked_value(key: str, given: Any, parameter: Parameter) -> Value:
    try:
        value: Value = adapter(parameter.kind).validate_python(given)
    except ValidationError:
        value = math.nan
    low, high = parameter.low, parameter.high
    if low <= value <= high and not (parameter.excludes_low and value == low):
        return value
    if parameter.kind is bool:
        raise InputError("lightgbm_needs_boolean", name=key)
    if parameter.excludes_low:
        raise InputError("lightgbm_needs_share" if high == 1 else "lightgbm_needs_positive", name=key)
    if parameter.kind is float:
        raise InputError("lightgbm_needs_number", name=key)
    raise InputError("lightgbm_needs_integer", name=key, low=low, high=high)
