# `churn join`

# Results
topic_joined: "Joined"
progress_join: "Loading the table '{join}'"
summary_join_monthly: "{join}: {rows:,} {rows:row|rows} and {columns:,} {columns:column|columns} for {months}{action}."
summary_join_undated: "{join}: {rows:,} {rows:row|rows} and {columns:,} {columns:column|columns}, without months{action}."
summary_join_matched: "{share:.1%} of the subscribers of {months} have a row."
summary_join_removed: "{join} was removed, with its columns."
join_next_extract: "There are no subscribers to join the table to yet. Load an extract with `churn run FILE --id ID`."
outdated_joins: was trained on {month}, whose joined tables have changed

# Notes
join_column_renamed: "The name '{column}' is taken, so that column of the table '{join}' is called '{attribute}'."
join_label_ignored: >-
  The column '{column}' of the table '{join}' has the label's name, and would give away the outcome. It is stored as
  '{attribute}', and is set to `ignore` in churn.yml.
join_lacks_months: >-
  The table '{join}' has no rows for {months}, so its columns are missing there. If you have those rows, load them
  with `churn join FILE --name "{join}"`.
join_export_for_later: >-
  This export of '{join}' is used for the months that you load from now on. The stored months keep the values that
  were known then. If those values were wrong, load this export again with `--replace`.
join_later_dates: >-
  The table '{join}' has no months, so a date in '{column}' counts as missing in the months before that date. If the
  dates are known in advance, like the end of a contract, put them in a table with months.
join_needed_for_scoring: "{month} is loaded but not scored, because the table '{join}' has no rows for it, and the model needs its columns. Load those rows with `churn join FILE --name \"{join}\"`, and then run `churn run`. If the table is gone for good, first remove it with `churn join --remove \"{join}\"`."
join_month_absent: "The table '{join}' has no rows for {month}, so its columns are missing there. Load those rows with `churn join FILE --name \"{join}\"`."
join_month_unmatched: >-
  No subscriber of {month} has a row in the table '{join}', so its columns are missing. Check that both have the same
  ids, with their leading zeros, and load the faulty one again with `--replace`.
join_unused_without_ids: >-
  {month} has no ids, so the table '{join}' cannot be joined to it. Load the extract again with `--id` and `--replace`.
join_unused_without_month: >-
  {month} has no month, so the monthly table '{join}' cannot be joined to it. Load the extract again with `--month`.
join_export_day_column: >-
  The column '{column}' of the table '{join}' seems to describe the day of its export and not the earlier months, so
  it would give away who left. It is now set to `ignore` under `data.columns` in churn.yml. If its values were known
  in those months, change that back to `{type}`.

# Files that were given as extracts
load_looks_like_join: >-
  {source} has the subscribers of {other}, but other columns. To use the columns of both, load only one as the
  extract, and add the other with `churn join FILE --name NAME`.
load_join_or_confirm: "{advice} If they are separate extracts, add `--confirm`."
load_join_or_replace: "{advice} To replace the stored month instead, add `--replace`."

# Why a command is refused
join_needs_source: "Name the table to join: files, or `--database` with `--table` or `--query`."
join_bad_name: "The table needs a name of letters and digits, such as `--name customers`."
join_needs_id: "The table '{join}' is new, so its id column must be named once: `churn join FILE --name \"{join}\" --id COLUMN`."
join_month_twice: "Give either `--month`, if all rows are of one month, or `--month-column`, but not both."
join_remove_alone: "`--remove` takes the name of a joined table, and no file or other flag."
join_unknown: "No joined table is called '{join}'. Give `--remove` one of these: {stored}."
join_none_stored: "The table '{join}' cannot be removed, because this workspace has no joined table."
join_no_columns: "{source} has no values beside its ids and months, so there is nothing to join. Export it with its other columns."
join_files_differ: >-
  {source} and {other} were read as one table, but only one of them has these columns: {columns}. If they are
  different tables, join each with its own command and `--name`. If they are different months, load them one by one.
join_has_no_months: >-
  The table '{join}' was loaded without months, but these rows have a month. Join them under another `--name`, or
  first remove the table with `churn join --remove "{join}"`.
join_needs_month: >-
  The table '{join}' has months, but {source} names none. Put the month in the file's name, such as 2026-03.csv, or
  give `--month` or `--month-column`.
join_needs_extract_ids: >-
  The stored extracts have no ids, so nothing can be joined to them. Load them again with `--id` and `--replace`.
join_needs_dated_extracts: >-
  The table '{join}' has months, but the stored extracts have none. Load the extracts again with `--month`. If the
  table's month is only a date in its file's name, rename the file.
join_month_stored: >-
  {month} of the table '{join}' is stored already, from {other}, and {source} has other content: {difference}. To
  replace it, add `--replace`. If the month comes in several files, give all of them in that command. If this is
  another table, give it another `--name`.
join_matches_nobody: >-
  No id of {source} is a subscriber of {month}, so nothing would be joined. Check that `--id` names the column with
  the subscribers' ids, and that the ids are written as in your other data.
join_ids_reformatted: >-
  {count:,} {count:id|ids} of {source} {count:differs|differ} from those of {month} in leading zeros or letter case,
  so those subscribers would get no values. Export the id column as text, and do not save the file from Excel
  afterwards.
quote_join_ids: "The table has ids such as '{joined}', and the subscribers have ids such as '{stored}'."
join_repeats_differ: >-
  The rows differ, but a joined table needs one row for each subscriber, or for each subscriber and month. If the file
  holds several months, name their column with `--month-column` and give no `--month`. If each row is an event, such
  as a payment or a call, load the file with `churn events`. Otherwise check that `--id` names the right column.
join_repeats_within_month: >-
  The rows differ, and '{column}' puts both in {month}, but a joined table needs one row for each subscriber and
  month. If each row is an event, such as a payment or a call, load the file with `churn events`. Otherwise check that
  `--id` names the right column.
join_repeats_overlap: >-
  The files were read as parts of one table, in which each subscriber may be in only one file. If they are different
  months, put the month in each file's name and give no `--month`. If they are different exports, give only one.
