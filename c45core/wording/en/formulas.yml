# What is wrong with a formula. Each sentence follows one that names the formula.
formula_invalid: "`data.formulas.{name}` in churn.yml is not valid. {problem}"
formula_unreadable: "The formula `{condition}` cannot be read. {remedy}"
formula_unreadable_at: "The formula `{condition}` cannot be read at character {place}. {remedy}"
formula_not_allowed: "The formula `{condition}` holds `{part}`, which is not allowed. {remedy}"
formula_has_function: >-
  The formula `{condition}` holds the function `{function}`, which is not allowed. Use the column as it is.
formula_unknown_name: >-
  The formula `{condition}` names '{name}', which is neither a column under `data.columns` nor another formula.
  Use a name that is listed there, or load the data that has the column. If you meant text, put it in 'single quotes'. A formula cannot
  use trends or the summaries of a log.
formula_misspelt_name: >-
  The formula `{condition}` names '{name}', which is neither a column under `data.columns` nor another formula. Did you
  mean '{nearest}'? If you meant text, put it in 'single quotes'.
formula_wrong_type: >-
  In the formula `{condition}`, `{part}` is a {actual} where a {expected} is needed. Calculate only with numbers, and
  compare categories with 'text'. If a column has the wrong type, correct it under `data.columns`.
formula_too_large: >-
  The formula is too long or too deeply nested, counting the formulas that it uses. Simplify it, or add its value to
  the extract as a column.
formula_is_text: The formula gives text. Make it a number or a condition, such as `plan = 'Basic'`.
formula_without_column: >-
  The formula uses no column, so it is the same for everyone. Put a column's name in "double quotes" or in none.
formula_without_name: The formula's name is empty. Give it a name.
formula_name_taken: A column or another formula is already called '{other}'. Give the formula another name.
formula_circle: The formula depends on itself ({circle}). Write one of these formulas with columns only.
formula_reads_ignored: >-
  The formula uses '{column}', which `data.columns` sets to `ignore`, so models must not see it. Remove the formula, or
  give the column a type.
formula_reads_label: >-
  The formula uses the label '{column}', which would give away who leaves. Write it without that column.
formula_reads_key: >-
  The formula uses '{column}', which identifies the subscriber, the household or the month, and is not an attribute.
  Write it without that column.

# Where formulas cannot be used.
formula_in_condition: >-
  The condition `{condition}` names the formula '{name}', but a condition cannot use formulas. Write the formula's
  expression in its place, in brackets.

# Why a formula is left out.
formula_left_out: "The formula '{column}' is left out, because {reason}."
formula_hidden: "The values of the formula '{column}' are not shown, because {reason}. Name another column with `--by`."
formula_reads_left_out: it uses '{column}', which is left out unless `data.keep` lists it
formula_reads_personal_number: it uses '{column}', whose numbers identify people
formula_lacks_column: >-
  The formula '{name}' is left out, because the data of {month} lacks a column that it uses. Load that month again with
  the column and `--replace`, or remove the formula from churn.yml.
