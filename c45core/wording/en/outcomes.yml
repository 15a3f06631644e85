# Notes on how outcomes were derived.
note_skipped: No extract is stored for {months}, so outcomes that depend on it are unknown. If the extract exists,
  load it with `churn ingest FILE`.
note_lingering: '{count:,} of the {of:,} subscribers of {month} had already been recorded as leavers. They are not
  listed, and count neither as leavers nor as stayers. If leavers can come back, set `outcomes.linger` in churn.yml.'
note_hole: '{count:,} subscribers of {month} who are missing from {later} are back in {back}, so the extract of
  {later} was probably incomplete. They now count as stayers of {month}.'
note_returned: '{count:,} of the leavers of {month} {count:is|are} back in {back}. They still count as leavers of
  {month}, and as subscribers again from {back}.'
note_no_id_matches: No id of {month} is in the extract of {later}, so the outcomes of {month} are unknown. Check that
  both extracts write ids the same way, including leading zeros, and load the faulty one again with `--replace`.
note_nobody_absent: Every subscriber of {month} is still in the extract of {later}, so the extracts do not show who
  left. Record the leavers with `churn outcomes`.
note_other_horizon: The file of outcomes for {month} is not used, because it covers a horizon of {given}
  {given:month|months} and the horizon is now {horizon}. Record a file for the new horizon with `churn outcomes FILE
  --month {month} --replace`.
note_unmatched_leavers: '{count:,} of the listed leavers {count:is|are} not in the extract of {month}, and
  {count:was|were} ignored.'
note_unmatched_file: '{count:,} of the ids in the file of outcomes {count:is|are} not in the extract of {month}, and
  {count:was|were} ignored.'
note_unnamed: The file of outcomes has no label for {count:,} {count:subscriber|subscribers} of {month}, so it is
  unknown whether they left.
note_log_hole: The log '{log}' seems to lack events from {first} to {last}, so active subscribers may count as silent.
  If events are missing, load them with `churn events` and `--replace`.
note_left_early: '{count:,} {count:subscriber|subscribers} of {month} left within the gap (`outcomes.gap`), before a
  campaign could act. They count neither as leavers nor as stayers.'
note_excluded: '{count:,} more {count:subscriber|subscribers} of {month} left for an excluded reason ({reasons}). They
  count neither as leavers nor as stayers.'
note_gap_undated: "{month} has no outcomes, because `outcomes.gap` needs each extract's month and ids. Load the
  extract again with both `--month` and `--id`."
note_unpaired_labels: The labels of {month} are not used. They say who left during the month, so they must be matched
  to the previous month's extract. Load both extracts with `--month` and `--id`.
note_label_is_past: The dates in '{column}' show that the label marks subscribers who left during their row's month.
  The model therefore learns from each subscriber's row of the month before, and labelled leavers are not listed. If
  that is wrong, use `churn run --label-means will_leave`.
note_label_looks_past: The dates in '{column}' suggest that the label marks subscribers who left during their row's
  month, but `outcomes.label_means` is will_leave. If the dates are right, the model learns from rows written after
  people left, and looks better than it is. In that case, use `churn run --label-means left_this_month`.
note_stopped: '{count:,} {count:subscriber|subscribers} of {month} {count:has|have} been silent for at least {length}
  {length:month|months}, after which only {returned:,} of {silent:,} came back in the past. They count as having left
  already, and are not listed. The churn rate steps down in the first month that leaves such subscribers out, but that
  is not a real fall in churn.'

# Why outcomes await confirmation.
confirm_leavers: The list of leavers for {month} is not used until you confirm it, because {jump}. If that is right,
  give the list to `churn outcomes` again with `--confirm`.
confirm_file: The file of outcomes for {month} is not used until you confirm it, because {jump}. If that is right,
  give the file to `churn outcomes` again with `--confirm`.
confirm_silence: 'The outcomes of {month} await confirmation and are not used yet: {cause}. If some activity is
  missing, load the complete data with `--replace`. If the data is right, run `churn outcomes --confirm`.'
confirm_absence: 'The outcomes of {month} await confirmation and are not used yet: judged by absence from {later},
  {jump}. If the extract of {later} is incomplete or the wrong file, load it again with `--replace`. If it is right,
  run `churn outcomes --confirm`.'
confirm_nobody_absent: 'The outcomes of {month} await confirmation and are not used yet: judged by absence from
  {later}, {jump}. If the extracts now keep their leavers, list those with `churn outcomes FILE --month
  {file_month}`.'
# Only warehouses of earlier releases hold the next one.
confirm_no_absence: 'The outcomes of {month} await confirmation and are not used yet: judged by absence from {later},
  {jump}. If the extracts now keep their leavers, run `churn outcomes FILE --month {month}`.'
cause_silence: judged by silence, {jump}
cause_missing_day: the log '{log}' seems to lack events on {first}, so about {active:,} of the {leavers:,} leavers may
  have been active
cause_missing_days: the log '{log}' seems to lack events from {first} to {last}, so about {active:,} of the
  {leavers:,} leavers may have been active
jump_first_month: '{leavers:,} of {known:,} subscribers ({rate:.1%}) would count as leavers'
jump_overall: '{leavers:,} of {known:,} subscribers ({rate:.1%}) would count as leavers, compared with {usual:.1%} in
  earlier months'
jump_category: "{leavers:,} of the {known:,} subscribers whose '{column}' is '{value}' would count as leavers"
jump_blank: "{leavers:,} of the {known:,} subscribers whose '{column}' is blank would count as leavers"

# Where a month's outcomes came from. Each phrase follows a count, as in "12 of 400 left within a month, ...".
outcomes_by_leavers: according to the list of leavers
outcomes_by_file: according to the file of outcomes
outcomes_by_labels: according to the labels
outcomes_by_silence: judged by silence
outcomes_by_absence: judged by absence from a later extract

# How to get the outcomes that a command needs.
outcomes_need_events: Outcomes by silence are known only once the logs cover the months after a snapshot. Load later
  events with `churn events`.
outcomes_need_label_or_months: Load an extract with a label column (`--label`). Or load consecutive months with both
  `--month` and `--id`, so that subscribers who disappear count as leavers.
outcomes_need_any_source: Load the data of the following months, or record the leavers with `churn outcomes FILE
  --month M`. If a column of the extract says who left, load the extract again with `--label`.
outcomes_need_later_months: Load the data of the following months, or record the leavers with `churn outcomes FILE
  --month M`.

# Refusals of the settings for outcomes by silence.
silence_needs_silent_months: 'With `source: silence`, `silent_months` must say how many months without activity mean
  that a subscriber has left.'
active_needs_silent_months: '`active` is used only for outcomes by silence. Set `silent_months` too, or remove
  `active`.'
silent_months_with_other_source: '`silent_months` takes outcomes from silence, but `source` is {source}. Set
  `outcomes.source` in churn.yml to auto, or do without `silent_months`.'
activity_log_not_stored: "`outcomes.activity` in churn.yml names '{log}', but no such log is stored. Load it with
  `churn events FILE --name {log}`, or remove the name."
activity_log_misspelt: "`outcomes.activity` in churn.yml names '{log}', but no such log is stored. Did you mean
  '{nearest}'? If not, load the log with `churn events FILE --name {log}`."
activity_not_loaded: '`--silent-months` needs data that shows who was active. Load a log with `churn events`, or set
  `outcomes.active` in churn.yml to a condition on the monthly extracts, such as `spend > 0`.'
activity_not_named: '`--silent-months` needs data that shows who was active. Name a log under `outcomes.activity` in
  churn.yml, or set `outcomes.active` to a condition on the monthly extracts, such as `spend > 0`.'
activity_condition_unusable: '`--silent-months` needs data that shows who was active, but `outcomes.active`
  (`{condition}`) applies to no stored extract. Load extracts that have its columns, with both `--month` and `--id`.'

# Refusals of a file that is given to `churn outcomes`.
outcomes_without_ids: The leavers cannot be matched to {month}, because its extract was loaded without ids. Load the
  extract again with `--id` and `--replace`.
outcome_file_with_other_source: This file would not be used, because `outcomes.source` in churn.yml is {source}. To
  use the file, set `outcomes.source` to auto.
leavers_empty: The list of leavers for {month} holds no ids. If nobody left, add `--confirm`.
outcome_file_empty: The file of outcomes for {month} holds no ids with a label. Check the column that `--label` names,
  or export the file again.
outcomes_known_from_file: The outcomes of {month} are already known from another file. To use this file instead, add
  `--replace`.
outcomes_known_from_labels: The outcomes of {month} are already known from its labels. To use this file instead, add
  `--replace`.
outcome_ids_mostly_unmatched: '{unmatched:,} of the {listed:,} ids in the file are not in the extract of {month}.
  Check that `--month` is the last month in which the leavers were subscribers, and that the ids kept their leading
  zeros. If both are right, add `--confirm`.'
outcome_ids_all_unmatched: No id in the file is in the extract of {month}. Check that `--month` is the last month in
  which the leavers were subscribers, and that the ids kept their leading zeros.
outcome_file_knows_fewer: The outcomes of {before:,} subscribers of {month} are already known, and this file gives
  only {after:,}. To use the file anyway, add `--replace`.
outcome_file_spans_months: In {source}, the column '{column}' names {count} months, but a file of outcomes is recorded
  for one month. Save a file for each month. If all rows belong to one month's extract, remove that column instead.
outcome_positive_without_label: "`--positive` needs a label column. Use `--label` to name the column of {source} that
  holds '{positive}'."
outcome_label_unnamed: In {source}, the column '{column}' seems to say who left, but without `--label` everybody in
  the file counts as a leaver. Run `churn outcomes` with `--label '{column}'`. If they did all leave, remove that
  column instead.
outcome_label_unnamed_with_blanks: In {source}, the column '{column}' seems to say who left, but without `--label`
  everybody in the file counts as a leaver. Write 0 in its blank cells for those who stayed, and run `churn outcomes`
  with `--label '{column}'`. If they did all leave, remove that column instead.

# The refusal of a label that marks everybody who has ever left.
label_means_ever_left: 'In {source}, the label ''{label}'' means "ever left", not "will leave within {horizon}
  {horizon:month|months}": the column ''{column}'' shows that the {leavers:,} leavers left between {first} and {last}.
  A model would learn which subscriptions are old, not who is about to leave. {remedy} Only if every row was recorded
  before anybody left, give the label''s real period with `churn run --horizon N`.'
export_monthly_rows: "Instead, load the table with `churn subscriptions`, which works from its start and end dates."
export_or_name_monthly_rows: "Instead, load the table with `churn subscriptions`, which works from its start and end dates. If this file has one row for each subscriber and month, add `--id` and `--month-column` instead."
