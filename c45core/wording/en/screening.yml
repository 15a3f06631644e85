# Why `churn compare` gives a version no metrics, or what to bear in mind about them.
compare_cannot_score: It needs columns that the extract of {month} does not have, so it has no metrics.
compare_all_rows: It was trained on all rows of {month}, so it cannot be tested fairly. Choose a later month with
  `--month`.
compare_without_id: It was trained without `--id`, perhaps on the test set of {month}, so it cannot be tested fairly.
  Compare on a month that it was not trained on.
compare_other_split: It divided the subscribers differently and may have been trained on the test set of {month}, so
  it cannot be tested fairly. Compare on a month that it was not trained on.
compare_one_class: The test set has no leavers or no stayers, so there are no metrics. Choose another month with
  `--month`.
compare_same_month: It was trained on other subscribers of {month}, which may give it a slight advantage.

# What screening found in a column, and the reasons.
screening_suspect: "'{column}' is used, but {reason}. If it is known only after a subscriber has left, the model looks
  better than it is. In that case, set it (or the column that it is derived from) to `ignore` in churn.yml."
screening_constant: "'{column}' is left out, because {reason} in the training data."
screening_left_out: "'{column}' is left out, because {reason}. To use it anyway, list it under `data.keep` in
  churn.yml."
screening_leak_left_out: "'{column}' is left out, because {reason}. If it really is known before a subscriber leaves,
  list it under `data.keep` in churn.yml."
screening_kept: "'{column}' is used because `data.keep` lists it, although {reason}."
screening_no_values: "it has no usable values"
screening_one_value: it has the same value for everyone
screening_id_like: nearly every subscriber has a different value, as with an id
screening_personal: few subscribers share each of its values, as with names, addresses or ids
screening_leak_filled: it gives the outcome away (it is filled in only for those who left)
screening_leak_blank: it gives the outcome away (it is blank only for those who left)
screening_leak_auc: it gives the outcome away (AUC {auc:.3f} on its own, where 1 is perfect)
screening_leak_marks: it gives the outcome away (it marks {share:.0%} of the leavers and hardly any stayer)
screening_high_auc: it predicts the outcome unusually well (AUC {auc:.3f} on its own, where 1 is perfect)

# Notes on how a model was trained.
training_person_column: "'{column}' seems to identify a person or a household, so rows with the same value were not
  divided between the training and test sets. If it is the subscriber's id, load the extract again with `--id` and
  `--replace`."
training_household_column: "'{column}' seems to identify a person or a household, so rows with the same value were not
  divided between the training and test sets. If that is right, set `data.household` to this column in churn.yml."
training_eligible_only: The model and its metrics are based only on the {rows:,} rows that meet `{condition}`.
training_pooled: In {columns}, values that fewer than {count} subscribers share are grouped as {other}, so that the
  model identifies nobody.
training_no_test_set: "There are too few leavers for a test set, so the tree was trained on all {rows:,} rows. Its accuracy is unknown, and its list may be no better than chance. More subscribers or months would give metrics."
training_without_id: Without an id column, a subscriber may be in the training set in one month and in the test set in
  another, which makes the metrics look too good. Load the extracts again with `--id` and `--replace`.
training_other_label: The labels of {month} came from the column '{column}', which is no longer the label column. If
  those labels are wrong, load the extract of {month} again with `--replace`.
training_missing_column: "'{column}' is not in the data of {months}, so training treated its values there as missing."

# Drift warnings, and their signs.
drifted_scores: 'The scores have drifted since the model was trained: {signs}. Check the data before you rely on
  them.'
drifted_column: "'{column}' has drifted since the model was trained: {signs}. This can make scores less reliable, so
  check whether the export has changed."
drifted_psi: the size of the shift (PSI) is {psi:.2f}, where 0 means no change
drifted_value: "{now:.0%} of subscribers now have the value '{value}', compared with {before:.0%} in training"
drifted_above: '{now:.0%} of subscribers now have a value above {value}, compared with {before:.0%} in training'
drifted_missing: the value is now missing for {now:.0%} of subscribers, compared with {before:.0%} in training
drifted_new_value: '{share:.1%} of subscribers have a new value{names} that was not in the training data'
drifted_new_values: '{share:.1%} of subscribers have one of {count:,} new values{names} that were not in the training
  data'

# Why `churn compare` and `churn backtest` have nothing to measure.
compare_no_outcomes: The versions cannot be compared, because no month's outcomes are known. {remedy}
compare_month_unknown: The versions cannot be compared on {month}, because its outcomes are not known. {remedy}
backtest_undated: A backtest needs two months with known outcomes, but no stored extract has a month. Load the
  extracts with `--month` or `--month-column`.
backtest_without_outcomes: A backtest needs two months with known outcomes, at least {apart} {apart:month|months}
  apart, and no month has outcomes yet. {remedy}
backtest_needs_months: A backtest needs two months with known outcomes, at least {apart} {apart:month|months} apart,
  and outcomes are known only for {months}. {remedy}
backtest_load_more: Load the data of more months.
