# Refusals of the data that an estimator is given. scikit-learn's checks match the English of the first three.
fit_without_y: '{estimator} requires y to be passed, but the target y is None.'
predict_wrong_width: X has {given} features, but {estimator} is expecting {expected} features as input.
scorecard_needs_two_classes: Only binary classification is supported. A scorecard needs two classes, and the labels
  have {count} {count:class|classes}.
fit_no_rows: 'There are no cases to train on: the table is empty, or every weight is zero.'
fit_no_labels: No case has a label, so there is nothing to learn from.
fit_no_attributes: There is no attribute to train on. Give at least one column besides the label.
fit_duplicate_column: Two columns are named '{column}'. Rename or drop one.
fit_unusable_type: Column '{column}' has type {type}, which a model cannot use. Turn it into numbers, such as days, or
  text.
fit_label_count: There are {rows:,} rows but {labels:,} labels. Give one label for each row.
fit_infinite_value: Column '{column}' contains infinity. Replace it with a finite number, or with NaN for a missing
  value.
fit_bad_weights: '`sample_weight` must be one number from 0 up for each of the {rows:,} rows.'
fit_table_needs_names: When X is a table, `y`, `sample_weight` and `holdout` must each name one of its columns. Its
  columns are {columns}.
fit_table_column_misspelt: The table has no column '{column}'. Did you mean '{nearest}'?
fit_label_class_count: Column '{column}' cannot be the label, because a label must hold from 1 to {limit} distinct
  values.
holdout_not_a_pair: '`holdout` must be a pair: the held-out rows, and their labels.'
holdout_unused: Mode "c45" uses held-out cases only with `pruning="holdout"`. Set that, or leave out `holdout`.
predict_lacks_columns: 'The data lacks columns that the tree needs: {columns}.'
predict_text_for_number: Column '{column}' was numeric in training but now holds text. Convert it, for example with
  `pandas.to_numeric`.

# Refusals of an estimator's parameters.
parameter_not_a_choice: '`{name}` must be one of {choices}, not {given}.'
parameter_min_cases: '`min_cases` must be a number above 0, not {given}.'
parameter_confidence: '`confidence` must lie between 0 and 1, not {given}.'
parameter_bad_limit: '`{name}` must be None or a whole number from {minimum} up, not {given}.'
parameter_not_a_count: '`{name}` must be a whole number from 1 up, not {given}.'
parameter_max_rules: '`max_rules` must be at most {limit}, not {given}.'
positive_class_unnamed: Name the class of interest with `positive=`, one of {classes}.

# Why a model cannot be written as SQL.
sql_dialect_unknown: "There is no SQL dialect '{name}'. Choose one of: {dialects}."
sql_quote_in_name: Oracle allows no double quote in a name. Rename the column '{column}', and train again.
sql_tree_too_large: 'The tree has {leaves:,} leaves, and SQL export takes at most {limit:,}. Train a smaller tree:
  raise `min_cases`, or use the mode `ranking` with a lower `max_leaves`.'

# Refusals of the uplift tree.
uplift_offer_count: An uplift tree takes from 1 to {limit} offers, not {count:,}.
uplift_nothing_to_compare: The effect of an offer cannot be measured, because no campaign has known outcomes for both
  its control group and an offer.
uplift_wrong_width: X has {given} columns, but the tree was fitted on {expected}.
uplift_offer_unnamed: Name the offer with `offer=`, one of {offers}.
uplift_offer_missing: '`offer` is missing in some rows. Write {control} for those who got no offer.'
uplift_control_absent: There is no control group, because `offer` is never {control}. Set `control=` to one of
  {offers}.
uplift_only_controls: 'Nobody got an offer: `offer` is {control} in every row. Include the subscribers who got one.'
uplift_bad_outcomes: '`y` must be 1 or True for those who left, and 0 or False for those who stayed.'
uplift_wrong_length: '`{name}` must hold one value for each of the {rows:,} rows.'
