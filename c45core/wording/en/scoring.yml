# Why a snapshot cannot be scored.
scoring_lacks_columns: '{month} cannot be scored, because it lacks the {count:column|columns} {columns}, which the
  model needs. Load the complete extract with `--replace`. If {count:that column is|those columns are} gone for good,
  set {count:it|them} to `ignore` under `data.columns` in churn.yml and run `churn train`.'
history_needs_month_and_ids: "{month} cannot be scored without a month and ids, because the model uses each
  subscriber's earlier months or events. Load the extract with `--month` and `--id`."
history_needs_month: "{month} cannot be scored without a month, because the model uses each subscriber's earlier
  months or events. Load the extract with `--month`."
history_needs_ids: "{month} cannot be scored without ids, because the model uses each subscriber's earlier months or
  events. Load the extract again with `--id` and `--replace`."
dates_need_month: "{month} cannot be scored without a month, because the model counts the days from {columns} to the
  month's end. Load the extract with `--month`."
scoring_unchanged_columns: "{source} cannot be scored, because its scores would repeat those of {earlier}: the model
  was not trained on the new column '{new}', and the columns that it reads instead ({columns}) have not changed. Give
  the columns names that mean the same every month, such as this_month and last_month, and load all months again with
  `--replace`. Or export one row for each subscriber and month, and use `--month-column` and `--trends`. If '{new}'
  does not hold a newer month, set it to `ignore` under `data.columns` in churn.yml."

# Why the registered model cannot score the rows that it was given.
frame_needs_month: These rows cannot be scored without a month, because the model counts the days from {columns} to
  the month's end. Pass the parameter `month`, such as 2026-03.
frame_lacks_columns: 'The rows lack columns that the model needs: {columns}. Add those columns.'
frame_lacks_derived: 'The rows lack columns that the model needs: {columns}. Some are derived from earlier months or
  logs. `churn attributes` writes a table that has them all.'
frame_dates_ambiguous: The model cannot tell the day from the month in the dates of '{column}'. Write them as
  2026-03-31.

# Why one subscriber's score cannot be shown.
no_current_scores: No month has been scored since its data was last loaded. Run `churn score`.
month_without_current_scores: '{month} has not been scored since its data was last loaded. Run `churn score --month
  {month}`.'
subscriber_never_scored: No subscriber of any scored month has that id. Give it exactly as in the extract, with any
  leading zeros.
subscriber_not_in_month: No subscriber of {month} has that id. Give it exactly as in the extract, with any leading
  zeros.
subscriber_id_given: 'The id given: {id}'

# Why results cannot be written.
output_suffix_unknown: Cannot write {path}. Name a file that ends in .csv, .parquet or .xlsx.
output_exceeds_sheet: Cannot write {path}, because an Excel sheet holds only {rows:,} rows. Name a .csv or .parquet
  file or, for the monthly files, change `scores_format` in churn.yml.
output_not_permitted: Cannot write {path}, because permission was denied. Close the file if it is open in Excel, and
  check that you may write to its folder.
output_folder_is_file: Cannot write {path}, because one of the folders in that path is a file. Move that file, or name
  another place.
spark_place_invalid: Spark cannot use '{place}'. Give a table's name such as crm.scores, or a Parquet path with a / in
  it.
spark_place_unreadable: '{place} exists and holds no scores, so it will not be overwritten. Name a new place with
  `--out`.'
spark_place_has_other_data: '{place} holds other data than scores, so it will not be overwritten. Name a new place
  with `--out`.'
