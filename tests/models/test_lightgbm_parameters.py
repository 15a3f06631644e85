"""The parameters that users set for the built-in members."""

import pytest

from c45core.engine.duck import DuckDatabase, connect
from c45core.errors import InputError
from c45core.models.lightgbm_parameters import FIXED, TUNABLE, check_parameters
from c45core.workspace.settings import Settings
from tests.documents import through_json
from tests.planted import ensemble_of, subscribers


def test_the_names_and_aliases_are_those_of_the_installed_lightgbm():
    from lightgbm.basic import _ConfigAliases

    aliases = _ConfigAliases._get_all_param_aliases()
    assert {name: {name, *each.aliases.split()} for name, each in TUNABLE.items()} == {
        name: set(aliases[name]) for name in TUNABLE
    }
    fixed = {name for names in FIXED.values() for name in names.split()}
    assert fixed - {alias for names in aliases.values() for alias in names} == {"class_weight"}


@pytest.mark.slow
def test_parameters_are_applied_and_logged():
    gbm = {"n_estimators": 30, "early_stopping_round": 0, "num_leaves": 3, "reg_alpha": 2, "max_bin": 15}
    settings = {"gbm": gbm, "forest": {"num_trees": 7}, "cart": {"num_leaves": 5, "min_data_in_leaf": 40}}
    ensemble = through_json(ensemble_of(DuckDatabase(connect()), subscribers(3_000), **settings))
    for name, trees, leaves in (("gbm", 30, 3), ("cart", 1, 5)):
        dumped = ensemble.fitted[name].model.dump_model()["tree_info"]
        assert [tree["num_leaves"] for tree in dumped] == [leaves] * trees
    assert ensemble.fitted["gbm"].model.params["max_bin"] == 15
    assert ensemble.parameters("forest")["trees"] == 7
    assert ensemble.parameters("gbm")["lambda_l1"] == ensemble.parameters("blend")["gbm.lambda_l1"] == 2


@pytest.mark.parametrize(
    ("member", "given", "words"),
    [
        ("gbm", {"num_leafs": 15}, "Did you mean `num_leaves`"),
        ("gbm", {"zzz": 1}, "These can: num_iterations"),
        ("gbm", {"objective": "l2"}, "probabilities"),
        ("gbm", {"output_model": "x"}, "files"),
        ("gbm", {"machines": "x"}, "network"),
        ("gbm", {"linear_tree": True}, "kind of trees"),
        ("gbm", {"eta": 0.1, "learning_rate": 0.2}, "second time"),
        ("gbm", {"num_leaves": 1}, "from 2 to"),
        ("gbm", {"num_leaves": "4 machines=x"}, "whole number"),
        ("gbm", {"learning_rate": 0}, "above 0"),
        ("gbm", {"subsample": 1.5}, "up to 1"),
        ("cart", {"n_estimators": 5}, "no meaning"),
        ("forest", {"bagging_freq": 0}, "must differ"),
    ],
)
def test_a_parameter_that_is_unknown_or_would_break_the_member_is_refused(member, given, words):
    with pytest.raises(InputError, match=words):
        check_parameters(member, given)


@pytest.mark.parametrize(
    ("written", "words"),
    [
        ({"companions": {"gbm": {"lerning_rate": 1}}}, "`companions.gbm` is not valid.*`learning_rate`"),
        ({"companions": {"gbm": 3}}, "`companions.gbm` is not valid"),
        ({"custom_models": {"My-Model": {"estimator": "a:B"}}}, "Rename 'My-Model'"),
        ({"custom_models": {"gbm": {"estimator": "a:B"}}}, "another meaning"),
        ({"custom_models": {"mine": {"estimator": "a.B"}}}, "a colon"),
        ({"custom_models": {"mine": {}}}, "needs `estimator`"),
        ({"custom_models": {"mine": {"estimator": "a:B", "param": {}}}}, "Did you mean `params`"),
        ({"custom_models": {"mine": {"estimator": "a:B"}}, "models": "a:B"}, "`all`, `c45`, `mine`"),
    ],
)
def test_a_fault_in_the_settings_names_its_place(tmp_path, written, words):
    with pytest.raises(InputError, match=words):
        Settings.resolve(tmp_path / "churn.yml", written, {})
