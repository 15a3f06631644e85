# Custom models: their settings.
custom_invalid_name: A model's name must be at most 30 lower-case letters, digits and underscores, and start with a
  letter. Rename '{name}'.
custom_reserved_name: The name '{name}' has another meaning in c45churn. Give the model a different name.
custom_invalid_path: Give a module, a colon, and a class or function, such as
  sklearn.linear_model:LogisticRegression. For my_models.py in the workspace, write my_models:NAME.
custom_invalid_parameter: "'{name}' cannot be the name of a Python argument. Check its spelling."
custom_unknown_models: '`models` and `--models` take one of {choices}. To add a model of your own, list it under
  `custom_models` in churn.yml.'
member_custom: '{name}'

# Why one cannot be trained.
custom_import_failed: The custom model '{name}' cannot be imported ({error}). Check its `estimator` in churn.yml.
  Install its package beside c45churn, or put your own module in the workspace, beside churn.yml.
custom_module_name_taken: The custom model '{name}' cannot be imported, because your module '{module}' has the name
  of an installed one. Rename the file in the workspace.
custom_creation_failed: The custom model '{name}' cannot be created ({error}). Check its `params` in churn.yml.
custom_lacks_method: The custom model '{name}' gives no probabilities, because {kind} has no `{method}` method. Name
  a classifier with `fit` and `predict_proba`, or a function that returns one. scikit-learn's
  CalibratedClassifierCV adds probabilities to other classifiers.
custom_training_failed: The custom model '{name}' raised {error} during `fit`. Correct it, or remove it from
  churn.yml. The error's text may quote data, so it never goes to Prefect or MLflow. `churn train` prints it to
  standard error.
custom_error_place: '{error} at line {line} of {file}'
custom_both_errors: "With the frame: {frame}\nWith the frame encoded as numbers: {numbers}"
custom_prediction_failed: The custom model '{name}' raised {error} during `predict_proba`. Correct it and run
  `churn train`, or choose another version with `churn promote`. The error's text may quote data, so it never goes to
  Prefect or MLflow. A command that stops at this error prints the text to standard error.
custom_wrong_shape: The custom model '{name}' returned an array of shape {shape} for {rows:,} {rows:row|rows}. Make
  `predict_proba` return two columns, the probabilities of staying and of leaving.
custom_not_probabilities: The custom model '{name}' returned no valid probabilities for {count:,} of {rows:,}
  {rows:row|rows}. Make `predict_proba` return two numbers from 0 to 1 that sum to 1, and never NaN.
custom_storing_failed: The custom model '{name}' cannot be stored, because pickling it raised {error}. Make sure that
  the fitted estimator holds no open file, connection or lock.
custom_keeps_rows: The custom model '{name}' keeps training rows in {place}, and subscribers' rows must not be stored
  in MLflow. Use an estimator that learns only parameters, unlike nearest neighbours and kernel methods such as SVC.
custom_too_few_leavers: There are too few leavers or stayers to train the custom model '{name}'. Load more months,
  or train the tree alone with `--models c45`.

# Notes on one that was trained.
custom_recalibrated: The probabilities of the custom model '{name}' did not match the churn rates of the validation
  set, so p_{name} is recalibrated. The ranking is unchanged. Class weights and overfitting are the usual causes.
custom_ignores_weights: The custom model '{name}' was trained without the weights that correct for past campaigns,
  because its `fit` has no `sample_weight` argument. It may underrate the kinds of subscriber that you contact.
custom_ignores_text: The custom model '{name}' makes no use of any text column. If it should, select those columns by
  the dtype `category`, and not `object` or `str`.
custom_rough_reasons: The reasons describe the custom model '{name}' only roughly. They come from a simpler model
  that explains {share:.0%} of the variation in its scores.

# Why a stored one is not loaded.
custom_checksum_differs: The custom model '{name}' was not loaded, because its file in MLflow is missing or does not
  match the checksum from its training. To use that version again, restore the file from a backup. `churn train`
  replaces a champion that cannot be loaded.
custom_not_recorded: The custom model '{name}' was not loaded, because the warehouse has no record of its checksum.
  Loading it would run code that this workspace did not train. Choose another version with `churn promote`, or train
  one here under another `model_name` in mlflow.yml.
custom_loading_failed: The stored custom model '{name}' cannot be loaded ({error}). Install the packages that its
  version's requirements.txt in MLflow lists. If it imports a module from the workspace, do so at the top of the file.
custom_other_python: The custom model '{name}' was stored by Python {trained}, and Python {now} cannot run its code.
  To use that version again, use Python {trained}. `churn train` replaces a champion that cannot be loaded.
custom_pickle_forbidden: The custom model '{name}' is a pickle, which MLFLOW_ALLOW_PICKLE_DESERIALIZATION forbids.
  Set that variable to true, or load a version without custom models.
custom_other_workspace: The custom model '{name}' was not run, because a run that is started through Prefect may run
  only the served workspace's code. Leave the `workspace` parameter empty, or use a terminal.
custom_trained_again: Version {version} has a custom model that cannot be loaded, so a new version is trained.
promoted_over_failing_model: The old champion can no longer score. {error}

# What cannot be done with one.
export_custom_alone: This version scores with the custom model '{name}', which cannot be written as SQL. Use the
  registered model to get its scores. To export a tree instead, run `churn train --models c45 --no-promote`, and give
  that `--version`.

# A custom model that scores alone.
summary_model_custom: Version {version} is the custom model '{name}', trained on {months}. Its rules come from a
  {mode} tree of {leaves:,} {leaves:leaf|leaves}.
summary_custom_path: The score comes from the custom model '{name}', so it differs from the tree's own, whose path is
  below.
models_custom_alone: The churn probability comes from the custom model '{name}' alone. The C4.5 tree was trained on
  the same subscribers, and gives the rules.

# LightGBM's parameters for the built-in members.
lightgbm_misspelt: '`{name}` is not a LightGBM parameter that can be set here. Did you mean `{nearest}`?'
lightgbm_unknown: '`{name}` is not a LightGBM parameter that can be set here. These can: {known}.'
lightgbm_fixed_probabilities: '`{name}` cannot be set, because the member must predict churn probabilities. Remove it,
  or use LightGBM as a custom model.'
lightgbm_fixed_trees: '`{name}` cannot be set, because scoring and reasons rely on the kind of trees that the member
  has. Remove it, or use LightGBM as a custom model.'
lightgbm_fixed_positions: '`{name}` cannot be set, because it refers to attributes by position, which can change from
  month to month. Remove it, or use LightGBM as a custom model.'
lightgbm_fixed_outside: '`{name}` cannot be set, because c45churn controls the files, devices, network and output of
  training. Remove it.'
lightgbm_without_meaning: '`{name}` has no meaning for the member {member}. Remove it.'
lightgbm_given_twice: '`{name}` sets `{main}` a second time, under another name. Keep only one of the two.'
lightgbm_forest_needs_sampling: A forest's trees must differ. Keep `bagging_fraction` below 1 and `bagging_freq` above
  0, or set `feature_fraction` below 1.
lightgbm_needs_boolean: Give `true` or `false` for `{name}`.
lightgbm_needs_share: Give a number above 0 and up to 1 for `{name}`.
lightgbm_needs_positive: Give a number above 0 for `{name}`.
lightgbm_needs_number: Give a number of at least 0 for `{name}`.
lightgbm_needs_integer: Give a whole number from {low} to {high:,} for `{name}`.
lightgbm_failed: LightGBM cannot train the member {member} with the parameters under `companions.{member}` in
  churn.yml ({error}). Correct or remove them.
