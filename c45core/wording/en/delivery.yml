# A delivery that is refused. A scheduled run delivers too, so each remedy names the flag and the setting.
delivery_table: '{table} at {url}'
delivery_not_scored: '{month} has not been scored yet. Score it with `churn score --month {month}`.'
delivery_sqlite_without_file: The SQLite URL names no file, so the delivered rows would be lost. Write the
  URL with a file's name, such as sqlite:///crm.db.
delivery_write_failed: Could not write to the table {table}, and no part of {month} was left half written.
  Check the URL, the password in {variable}, your permissions on the table, and its column types and character
  set.
delivery_foreign_columns: 'Nothing was written, because the table {table} has columns that this delivery does
  not fill, and their values would be lost: {columns}. Targets and scores each need a table of their own. Name
  a new table with `churn deliver --table NAME` or under `deliver` in churn.yml.'
delivery_missing_columns: 'Nothing was written, because the table {table} lacks columns that this delivery
  needs: {columns}. Add those columns, or name a new table with `churn deliver --table NAME` or under `deliver`
  in churn.yml.'
delivery_key_not_text: Nothing was written, because in the table {table} the column '{column}' is {type}, which
  would not keep values such as 007 or 2026-03 exact. Make it a text column, or name a new table with `churn
  deliver --table NAME` or under `deliver` in churn.yml.
delivery_no_transactions: Nothing was written, because the table {table} uses the storage engine {engine},
  which cannot undo a failed delivery. Convert the table with `alter table {name} engine = InnoDB`, or name
  a new table with `churn deliver --table NAME` or under `deliver` in churn.yml.
delivery_rows_lost: The table {table} kept {kept:,} of the {sent:,} rows for the month '{month}', so the delivery
  was undone. Check that the column 'month' is wide enough and that no trigger removes rows, or name a new
  table with `churn deliver --table NAME` or under `deliver` in churn.yml.
delivery_values_changed: The table {table} would round, cut or otherwise change the values of {columns}, so
  the delivery was undone. Use double precision for numbers and wide enough Unicode columns for text, or name
  a new table with `churn deliver --table NAME` or under `deliver` in churn.yml.
