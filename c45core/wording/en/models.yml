# The members of the blend: a label for each, and their number in words.
model_c45: C4.5 tree
model_cart: CART
model_forest: Random forest
model_gbm: GBM

# How a sentence mentions the members.
member_cart: CART
member_forest: a forest
member_gbm: a GBM
members_comma: '{first}, {next}'
members_and: '{first} and {next}'

number_1: one
number_2: two
number_3: three
number_4: four
number_5: five
number_6: six
number_7: seven
number_8: eight
number_9: nine

training_tree_alone: There are too few leavers to train {members}, so only the tree is used.

# Why no model can be trained.
training_no_outcomes: There is nothing to train on, because no month's outcomes are known. {remedy}
training_nobody_left: Nobody left in {months}, but a model needs both leavers and stayers. Load more months.
training_everybody_left: Everybody left in {months}, but a model needs both leavers and stayers. Check that the data
  includes those who stayed, or load more months.
training_one_class_remains: No leavers or no stayers remain once contacted and ineligible subscribers are left out,
  and a model needs both. Load more months or, if you use `--eligible`, widen its condition.
training_labels_reversed: The label value that `data.positive` now names was read as 'stayed' in {months}, so the
  months contradict the setting. Load those extracts again with `--replace`, or correct `data.positive` in churn.yml.
training_no_columns: No attribute is left to learn from. Load an extract with columns that describe the subscribers,
  and check that `data.columns` in churn.yml does not set them all to `ignore`.
training_all_left_out: 'No attribute is left to learn from: {reasons}. Add columns that describe the subscribers or,
  to use one of these anyway, list it under `data.keep` in churn.yml.'
training_all_constant: 'No attribute is left to learn from: {reasons}. Add columns whose values differ between
  subscribers.'
column_left_out: "'{column}' is left out, because {reason}"
eligible_column_absent: The extract of {month} lacks a column of the eligibility condition `{condition}`. Load the
  extract again with that column and `--replace`, or change the condition with `churn run --eligible`.

# Why a stored model cannot be read or exported.
model_format_too_new: The model was saved by a newer release, in format {format}, and this release reads only up to
  format {supported}. Upgrade c45churn.
model_not_in_warehouse: The warehouse has no model version {version}. `churn status` lists the versions.
export_needs_month: The query needs a month, because the model counts the days from '{column}' to the month's end.
  Give the month of the data that it will score with `--month`.
