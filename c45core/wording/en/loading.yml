# Why a load is refused. Its warnings are in ingest.yml, and the faults of a file's form are in reading.yml.

# Extracts
load_no_rows: "{source} has a header and no rows. Export it again."
load_id_is_label: "'{column}' cannot be both the id and the label. Give `--id` and `--label` different columns."
load_column_is_not_numbers: >-
  {place}, column '{column}': this is not a number, nor are {count:,} of the column's {cells:,} cells. Check that the
  file's columns are not shifted. If an extract's column now holds other data, correct its type under `data.columns`
  in churn.yml.
load_column_is_not_dates: >-
  {place}, column '{column}': this is not a date, nor are {count:,} of the column's {cells:,} cells. Check that the
  file's columns are not shifted. Otherwise set `date_format` in churn.yml, or correct the column's type there.
load_needs_confirming: "{problem} If the data is right, add `--confirm`."

# Ids
load_blank_ids: >-
  {place}: the id ('{column}') is blank, in {count:,} {count:row|rows} in all. Fill in the id, or delete the row if it
  holds units, notes or totals.
load_rounded_id: >-
  {place}: the id was saved as a number and has lost digits. Export the file again with the id column as text, and do
  not save it from Excel afterwards.
load_all_ids_reformatted: >-
  No id matches between {previous} and {source}: the ids differ in leading zeros or letter case, so everybody would
  seem to have left. Export the id column as text, and do not save the file from Excel afterwards. If {previous} has
  the faulty ids, load that month again with `--replace`.
load_ids_reformatted: >-
  {count:,} {count:id does|ids do} not match between {previous} and {source}: the ids differ in leading zeros or
  letter case, so those subscribers would seem to have left. Export the id column as text, and do not save the file
  from Excel afterwards. If {previous} has the faulty ids, load that month again with `--replace`.

# Repeated ids, and the remedy for each cause
load_repeated_ids: >-
  {count:,} {count:id is|ids are} repeated in '{column}', for example in {first} and {second}. {remedy}
load_repeats_are_copies: >-
  The repeated rows are exact copies. Remove the duplicates, so that each subscriber has one row.
load_repeats_differ: "The rows differ, but an extract needs one row for each subscriber and month. If the file holds several months, name their column with `--month-column` (two columns as year,month) and give no `--month`. If each row is a contract period, a renewal or an invoice, load it with `churn subscriptions`, and if each is an event, with `churn events`."
load_repeats_within_month: "The rows differ, and '{column}' puts both in {month}, but an extract needs one row for each subscriber and month. If each row is a contract period, a renewal or an invoice, load the file with `churn subscriptions`, and if each is an event, with `churn events`. Otherwise check that `--id` names the right column."
load_repeats_overlap: "The files overlap. Export them so that each subscriber's row for a month is in only one file."
load_repeats_overlap_or_months: >-
  The files were read as parts of one snapshot, in which each subscriber may be in only one file. If they are
  different months, put the month in each file's name, such as 2026-03.csv, and give no `--month`.
load_repeats_in_trial: >-
  The rows differ, but a trial needs one row for each subscriber and month. If the file holds the campaigns of several
  months, add a column called `month`. Otherwise check that `--id` names the right column.

# Months
load_invalid_month: >-
  {place}, month column '{column}': this is not a month such as 2026-03. Correct the cell. If the column does not give
  each row's month, rename it or, if you chose it yourself, choose another.
load_invalid_year_and_month: >-
  {place}, month column '{column}': these are not a year and a month such as 2026 and 3. Correct the cells. If the
  columns do not give each row's month, rename them or, if you chose them yourself, choose others.
load_month_flag_disagrees: >-
  {source}: `--month` says {month}, but the column '{column}' says {months}. Leave `--month` out, and the newest
  month gets the list. For an earlier month's list, remove the later rows. If that column is
  only an attribute, list it as a date under `data.columns` in churn.yml, and leave `data.month_column` unset.
load_foreign_time_zone: >-
  {place}, column '{column}': the time is in {abbreviation}, and the workspace is in {zone}. An abbreviation can stand
  for several time zones, so the day is not known. Export the times with an offset such as -05:00, or set
  `schedule.timezone` in churn.yml to their zone.

# A month in several files, or loaded a second time
load_parts_differ: >-
  {source} and {other} are both parts of {month}, but the first lacks these columns: {columns}. Export all parts with
  the same columns. If the files hold different columns for the same subscribers, give only one as the extract, and
  add each of the others with `churn join FILE --name NAME`.
load_undated_parts_differ: >-
  {source} and {other} were read as parts of one snapshot, but the first lacks these columns: {columns}. Export all
  parts with the same columns. If the files are separate extracts, give them different names, and load the files
  themselves instead of their folder or archive. If they hold different columns for the same subscribers, load only one
  as the extract, and add each of the others with `churn join FILE --name NAME`.
load_month_stored: >-
  {month} is stored already, from {other}, and {source} has other content: {difference}. To replace the stored month,
  add `--replace`. If the month comes in several files, give all of them in one command, with `--replace`.
load_month_stored_or_misnamed: >-
  {month} is stored already, from {other}, and {source} has other content: {difference}. To replace the stored month,
  add `--replace`; if the month comes in several files, give all of them in that command. If the new data is of
  another month, give that month with `--month`.
load_rows_differ: "{rows:,} {rows:row|rows} instead of {stored:,}"
load_labels_differ: "{count:,} {count:label differs|labels differ}"
load_values_differ: "ids or values differ"
load_columns_differ: "the columns differ"

# Tables on Spark
load_table_month_stored: "{month} is stored already, and {source} now has other content for it: {difference}. To replace the stored month, add `--replace`."
load_spark_table_missing: >-
  Spark finds no table {source} ({reason}). Give `--table` a table in the cluster's catalog, or a path with a / in it.
load_spark_path_missing: >-
  Spark finds no Parquet data at {source} ({reason}). Check the path, and that the cluster can read it.
load_table_no_rows: "{source} has no rows. Fill the table, or give `--table` another."
load_table_invalid_month: >-
  {source}, month column '{column}': not every cell is a month such as 2026-03. Correct those cells or, if another
  column gives each row's month, use that one.
load_table_blank_ids: >-
  {source}, {month}: {count:,} {count:id is|ids are} blank in '{column}'. Fill in the ids, or leave those rows out of
  the table.
load_table_repeated_ids: >-
  {source}, {month}: {count:,} {count:id is|ids are} repeated in '{column}'. The table needs one row for each
  subscriber and month, and not one for each contract period or event. Correct the table, or check that `--id` names
  the right column.
load_table_repeated_ids_or_months: >-
  {source}: {count:,} {count:id is|ids are} repeated in '{column}'. The table needs one row for each subscriber and
  month, and not one for each contract period or event. If it holds several months, name their column with
  `--month-column`.

# Logs: their times and ids
log_invalid_time: >-
  {place}, column '{column}': this is not a time such as 2026-03-31 14:05, a day or a month. Correct or delete the
  row. If the whole column is like this, check `--time`, or give its format with `--date-format`.
log_rows_without_time: >-
  {source}: {count:,} {count:row has|rows have} no '{column}'. Fill in the time of each event, or delete those rows.
log_no_ids: "{source} has no event with an id in '{column}'. Check that `--id` names the right column."
log_no_ids_in_extracts: >-
  No id of {source} is in the extracts, so its events belong to no subscriber. Check `--id`, and that the ids kept
  their leading zeros.
log_no_ids_in_logs: >-
  No id of {source} is in the other logs, so the logs cannot be joined. Check `--id`, and that the ids kept their
  leading zeros.
log_early_outliers: >-
  {source}, column '{column}': {count:,} {count:event lies|events lie} over a year before the others, for example on
  {day}. Such a date is usually a placeholder or a typing error. Correct or delete those rows.
log_late_outliers: >-
  {source}, column '{column}': {count:,} {count:event lies|events lie} over a year after the others, for example on
  {day}. Such a date is usually a placeholder or a typing error. Correct those rows, or leave them out by giving the
  export's last day with `--through`.
log_future_outliers: >-
  {source}, column '{column}': {count:,} {count:event lies|events lie} in the future, for example on {day}. Such a
  date is usually a placeholder or a typing error. Correct those rows, or leave them out by giving the export's last
  day with `--through`.
log_in_future: >-
  {source}, column '{column}': the events lie in the future, up to {day}. Check that `--time` names the right column.

# Logs: the last day that a file covers
log_through_in_future: >-
  `--through` is {through}, which is in the future. Days that have not come yet would count as days without events,
  and everybody would look silent. Give the last day that the export covers.
log_starts_after_through: >-
  {source} has no event up to {through}, the day given with `--through`. Give the last day that the export covers, or
  leave `--through` out.
log_through_long_after: >-
  `--through` is {through}, over a year after the last event of {source}, on {day}. Correct the date or, if nothing
  happened in all that time, add `--confirm`.

# Logs: a file that does not fit the stored log
log_days_differ: >-
  The log '{log}' covers {first} to {last} already, and {source} differs on {days:,} of those days: {new:,}
  {new:event|events} instead of {old:,}.
log_needs_replace: >-
  {difference} If the new data holds all events of those days, add `--replace`. If it holds only some, give all the
  files with events of those days in one command, with `--replace`.
log_replace_loses_most: >-
  {difference} Replacing those days would lose most of their events. To add late events, give their file together with
  the earlier files of those days. If the new data is complete, add `--confirm`.
log_has_days: >-
  The log '{log}' has a day for each event, but {source} gives only months. Export the days too, or load the file as a
  new log, with another `--name`.
log_has_months: >-
  The log '{log}' has only a month for each event, but {source} gives days. Export only the months, or load the file
  as a new log, with another `--name`.
log_was_on_spark: >-
  The log '{log}' was loaded on Spark, and a log cannot change engines. Load these events with `--engine spark` and
  `--table`, or as a new log, with another `--name`.
log_was_not_on_spark: >-
  The log '{log}' was loaded without Spark, and a log cannot change engines. Load these events from files or a
  database, or as a new log, with another `--name`.
log_partial_month_on_spark: >-
  The table lacks the events of {day}, which were loaded before. On Spark each month is summarised from one load, so
  give a table that holds whole months.
log_untyped_table: >-
  {source} needs '{id}' as text or a whole number, and '{time}' as a date or a timestamp. Check `--id` and `--time`,
  or give `--table` a view that casts those columns.

# Lists of ids: outcomes, contacts and the do-not-contact list
list_wrong_encoding: >-
  {source} is not {encoding} text. A list of ids is read in the same encoding as the extracts, so save it as
  {encoding}, or as xlsx.
list_several_sheets: >-
  {source} has several sheets that could hold the ids: {sheets}. Save the right sheet as a file of its own.
list_rename_id_column: "Give the id column that name, or save the ids alone in a file of one column."
list_contradicts_itself: >-
  {source} says of {count:,} {count:subscriber|subscribers} both that they left and that they stayed. Keep one row for
  each subscriber, with the outcome of one month.
list_needs_id_column: >-
  {source} has no id column, so the do-not-contact list cannot be matched to it. Load the extract with `--id`, and add
  `--replace` if its month is stored already.
list_spells_ids_differently: >-
  The do-not-contact list {list} spells the ids of {count:,} {count:subscriber|subscribers} differently from {source}:
  in zeros, letter case, punctuation or a prefix. No target list was made, because those subscribers could be called.
  Write the ids as the extract does, and score the month again.

# Contacts
contacts_file_without_ids: "{source} holds no ids, so nothing was recorded or replaced. Export it again."
contacts_several_months: >-
  {source}: the column '{column}' names {count} months, but a file of contacts belongs to one month's list. Save a
  file for each month or, if all the contacts belong to this list, remove that column.
contacts_of_other_month: >-
  {source}: the column '{column}' says {other}, and the ids match the list of {other} better than that of {month}.
  Correct `--month` or, if these are the contacts of {month}, remove that column.
contacts_need_month: >-
  Contacts cannot be matched to {snapshot}, which has no month. Load that extract again with `--month` or, if it holds
  several months, with `--month-column`.
contacts_need_id_column: >-
  Contacts cannot be matched to {snapshot}, which has no id column. Load that extract again with `--id` and
  `--replace`.
contacts_mostly_unknown: >-
  {count:,} of the {total:,} contacted ids {count:is|are} not in the extract of {month}. Check that `--month` is the
  month of the list, and that the ids kept their leading zeros.

# Trials
trial_offer_column_taken: >-
  `--offer` and `{flag}` both name '{column}'. The offer needs a column of its own, so correct one of the two flags.
trial_too_many_offers: >-
  {source}, column '{column}' has more than {limit} offers. Merge offers that are alike, or give `--offer` another
  column.
trial_control_missing: >-
  {source}, column '{column}' never holds '{control}', so the trial has no control group. Give `--control` the value
  of the subscribers who were chosen at random to get no offer.
trial_control_may_be_blank: >-
  {source}, column '{column}' never holds '{control}', so the trial has no control group. Give `--control` the value
  of the subscribers who were chosen at random to get no offer. A blank counts as unknown, so if their cells are
  blank, write a word in them.
trial_has_only_control: >-
  {source}, column '{column}' holds only '{control}', so nobody got an offer. Check that `--offer` names the right
  column.
trial_group_spelt_twice: "{source}, column '{column}' spells one group in two ways. Use one spelling for each group."
trial_control_too_small: >-
  {source}, column '{column}': the control group has fewer than {limit} subscribers with a known outcome, which is too
  few to compare the offers with. Check `--control`, or fill in the outcomes.
trial_offer_too_small: >-
  {source}, column '{column}': an offer has fewer than {limit} subscribers with a known outcome. Correct a misspelt
  value, fill in the outcomes, or delete the rows of an offer that was hardly tried.
