# Comparing versions, and their record in MLflow.
progress_comparing: Comparing the versions on {month}
champion_alias_moved: The alias `champion` was moved from version {previous} to version {version}. MLflow now has a
  record of that.
compare_outdated: It {reason}.
compare_uses_ignored: It uses the column '{column}', which is now set to `ignore`.
compare_not_logged: The comparison of versions was not logged to MLflow. {error}
compare_read_only: The comparison was not logged to MLflow, because the workspace is read-only.
compare_groups_title: Version {version} by group, with a list of the riskiest {share:.1%}.
compare_targeted_title: The list that was issued for {month}, among all eligible subscribers.
compare_groups_legend: A * marks a predicted churn rate that differs from the real one by more than chance would
  explain. A dash means that the group has too few subscribers, leavers or stayers.
header_group: group
header_predicted: predicted
header_share_listed: listed
header_leavers_listed: leavers listed

# churn attributes --with-outcomes
attributes_no_outcomes: '`--with-outcomes` has nothing to add, because no month''s outcomes are known. {remedy}'
attributes_month_unknown: '`--with-outcomes` has nothing to add, because the outcomes of {month} are not known. {remedy}'
attributes_has_repeats: Some rows repeat those of test subscribers under other ids. Training leaves them out, but this
  file has them, so drop them or your own model's test metrics will be too good.

# run_month
dataframe_empty: The DataFrame has no rows or no columns, so there is nothing to run.
dataframe_column_levels: The DataFrame's columns have several levels. Give each column one name, for example with
  `frame.columns = frame.columns.map("_".join)`.
run_month_flags: In `run_month`, a flag is an argument. For example, `--replace` is `replace=True`, and `--month-column C`
  is `month_column="C"`.
run_month_killed: The process that ran the month ended with status {status} before it could answer, perhaps for lack of
  memory. The workspace is intact. Run the month again, if need be with `memory_limit` in churn.yml.
