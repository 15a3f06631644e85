# Why a new model became the champion, or did not. Decisions are stored, so keys and placeholders must stay.
promoted_first: It is the first model.
promoted_without_champion: There was no champion to compare it with.
promoted_over_lacking_columns: The old champion needs columns that the extract of {month} does not have.
promoted_over_outdated: The old champion {reason}.
promoted_over_excluded_column: The old champion uses the column '{column}', which is now left out or read differently.
promoted_over_unproven: There is too little test data to compare the two models, and the old champion never passed
  a test of its own.
promoted_within_margin: '{comparison} A new model may be up to {margin:g} worse (`promotion.margin` in mlflow.yml), because such a
  difference can be chance.'
promoted_though_weak: '{weakness} No other model can be used, but its scores may be little better than chance. More
  months or more informative columns may help.'
rejected_beyond_margin: '{comparison} That is worse by more than the margin of {margin:g} (`promotion.margin` in mlflow.yml).'
rejected_lacking_columns: The new model needs columns that the extract of {month} does not have.
rejected_untested: The new model had too little data to be tested.
rejected_not_comparable: The two models cannot be compared fairly, because {months} has too few leavers or stayers
  that both can score and neither was trained on. Run a later extract with `--month`, and its outcomes will decide.
promotion_comparison: The new model's {metric} is {new:.3f} and the champion's is {old:.3f}, on the test set of {months}.
promotion_below_floor: The new model's {metric} is {value:.3f} on the test set of {months}, below the required
  {floor:g} (`promotion.floor` in mlflow.yml).
promotion_loss_too_high: The new model's {metric} is {value:.3f} on the test set of {months}, above the allowed
  {floor:g} (`promotion.floor` in mlflow.yml).
promotion_months: '{first} to {last}'
promotion_metric_auc: AUC
promotion_metric_pr_auc: PR-AUC
promotion_metric_top_decile_lift: top-decile lift
promotion_metric_log_loss: log loss
promotion_metric_brier: Brier score

# Why a model is out of date. Each phrase completes the sentence "Version N ...".
outdated_horizon: was trained for a horizon of {trained_for} {trained_for:month|months}, but the horizon is now {horizon}
outdated_snapshot: was trained on an extract of {month} that has been replaced
outdated_history: was trained on events or earlier extracts, up to {month}, that have since changed
outdated_outcomes: was trained on outcomes of {month} that have since changed or now await confirmation
outdated_rare_values: contains values that fewer than {count} subscribers share, which could identify them
outdated_split: was trained by an earlier release, with a biased split into training and test sets
outdated_eligibility: was trained with a different `--eligible` condition
