# The warehouse file
warehouse_missing: >-
  There is no warehouse at {path} yet. Load an extract with `churn run FILE`, or name another workspace with
  `--workspace`.
warehouse_too_new: >-
  {path} has format {version}, and this release reads up to format {limit}. Upgrade c45churn. The file was not
  changed.
warehouse_open_elsewhere: "{path} is open in another program. Close it there and try again."
warehouse_unreadable: >-
  {path} is not a warehouse that this release can read, and was not changed. Restore it from a backup or, if a newer
  release wrote it, upgrade c45churn. DuckDB said: {reason}

# Something that is not stored
warehouse_no_extract: "No extract is loaded yet. Start with `churn run FILE`."
warehouse_no_snapshots: >-
  There is no snapshot of {month}, because nothing is loaded yet. Load the month's extract with `churn ingest FILE`.
warehouse_unknown_snapshot: >-
  There is no snapshot of {month}. Stored: {stored}. Choose one of those, or load the month's extract with `churn
  ingest FILE`.
warehouse_month_not_in_table: >-
  There is no snapshot of {month} in the Spark table, which holds {stored}. Choose one of those, or add the month to
  the table.
warehouse_no_trials: "There is no trial '{name}'. No trial is loaded."
warehouse_unknown_trial: "There is no trial '{name}'. Stored: {stored}. Choose one of those."

# Settings that name a column
warehouse_unknown_attribute: >-
  There is no attribute '{column}' under `data.columns` in churn.yml. Check the spelling or, if the attribute was
  removed there, add it again.
warehouse_range_of_no_number: >-
  `data.ranges` in churn.yml names '{column}', which is not a number under `data.columns`. Correct the name, or remove
  the range.
warehouse_setting_unknown_column: >-
  `{setting}` in churn.yml names '{column}', which is not among the columns of {source}. Choose one of its columns
  other than the id and the label.
warehouse_setting_misspelt_column: >-
  `{setting}` in churn.yml names '{column}', which is not among the columns of {source}, apart from the id and the
  label. Did you mean '{nearest}'?
warehouse_value_is_no_number: >-
  `{setting}` in churn.yml is '{column}', but {source} has no numeric column of that name. Name the column that holds
  each subscriber's revenue.
warehouse_value_misspelt: >-
  `{setting}` in churn.yml is '{column}', but {source} has no numeric column of that name. Did you mean '{nearest}'?

# Conditions, such as that of --eligible
condition_grammar: >-
  Use only columns, numbers and 'text', with comparisons, arithmetic, `and`, `or`, `not`, `in`, `between` and `is
  null`. Put a name that has spaces, or is a word of SQL, in "double quotes". In churn.yml, text that begins with a
  quote must be put in brackets, as in `("Discount %" / logins)`.
condition_unreadable: "The condition `{condition}` cannot be read. {remedy}"
condition_unreadable_at: "The condition `{condition}` cannot be read at character {place}. {remedy}"
condition_not_allowed: "The condition `{condition}` holds `{part}`, which is not allowed. {remedy}"
condition_has_subquery: "The condition `{condition}` holds a subquery, which is not allowed. {remedy}"
condition_has_function: >-
  The condition `{condition}` holds the function `{function}`, which is not allowed. Compare the column as it is.
condition_unknown_name: >-
  The condition `{condition}` names '{name}', which is not an attribute. If you meant text, put it in 'single quotes'.
  `churn attributes` lists the attributes.
condition_misspelt_name: >-
  The condition `{condition}` names '{name}', which is not an attribute. Did you mean '{nearest}'? If you meant text,
  put it in 'single quotes'.
condition_wrong_type: >-
  In the condition `{condition}`, `{part}` is a {actual} where a {expected} is needed. Compare numbers with numbers,
  and categories with 'text'. A date counts as the number of days before the end of the month.
condition_text: "text value"
condition_truth: "comparison"
condition_too_deep: >-
  The condition `{condition}` is nested too deeply. Write it with at most {brackets} levels of brackets, and fewer
  than {levels} operators applied to one value.
condition_too_long: >-
  The condition `{condition}` is longer than {limit:,} characters. Write many values of one column as `plan in (1, 2,
  3)`, or add a column to the extract that says who meets the condition.
condition_too_many_terms: >-
  The condition `{condition}` joins more than {limit} terms with `and` or `or`. Write many values of one column as
  `plan in (1, 2, 3)`, or add a column to the extract that says who meets the condition.
