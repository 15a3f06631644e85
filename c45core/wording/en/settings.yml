# A setting that is refused: where it was set, which setting it is, and a remedy.
invalid_in: 'In {place}: {problem}'
invalid_setting: '`{path}` is not valid. {remedy}'
invalid_with_flags: The flags that you gave conflict with the settings in churn.yml. {remedy}
invalid_missing_key: '`{path}` needs `{name}`. Add that setting, indented below `{path}`.'
invalid_misspelt_key: '`{path}` is not a known setting. Did you mean `{nearest}`?'
invalid_unknown_key: '`{path}` is not a known setting. Check its spelling and its indentation. The settings
  at that level are {known}.'

# The remedies for pydantic's complaints.
invalid_no_value: It cannot be empty. Give it a value, or remove it to use the default.
invalid_needs_integer: Give a whole number, without a unit.
invalid_needs_number: Give a number, without a unit or a percent sign. For example, write 0.1 for 10%.
invalid_needs_boolean: Give `true` or `false`.
invalid_needs_text: Give a single piece of text. Put it in quotes if YAML could take it for a number, a date
  or a list.
invalid_needs_section: 'Give `name: value` pairs, each on an indented line below it.'
invalid_needs_pair: Give the lowest and the highest value in square brackets, such as [0, 600].
invalid_needs_list: Give a list in square brackets, such as [a, b], even if it has only one item.
invalid_needs_choice: Give one of {choices}.
invalid_needs_above: Give a number above {gt:g}.
invalid_needs_at_least: Give a number of at least {ge:g}.
invalid_needs_at_most: Give a number of at most {le:g}.
invalid_empty_text: Give at least {min_length} {min_length:character|characters}.
invalid_long_text: Give at most {max_length} {max_length:character|characters}.
invalid_other: '{text}.'

# The remedies for single settings.
invalid_memory_limit: Give a size with its unit, such as 2GB or 1500MB.
invalid_model_name: Use only letters, digits, spaces, hyphens and underscores.
invalid_notify: Give the type and the name of a Prefect notification block in lower case, such as slack-webhook/churn.
invalid_table_name: Name the table to write, as name or schema.name.
invalid_timezone: Give a time zone as region/city, such as Europe/Berlin or Asia/Shanghai.

# A settings file that cannot be read.
yaml_not_utf8: '{path} cannot be read, because it is not UTF-8 text. Save it again with the encoding UTF-8.'
yaml_invalid_line: '{path}, line {line} is not valid YAML ({error}). Check the indentation, colons, quotes
  and brackets on that line and the one before.'
yaml_invalid: '{path} is not valid YAML ({error}). Correct that in a plain text editor.'
yaml_not_settings: '{path} holds no settings. Write each setting as `name: value`, with a space after the colon.'
yaml_unreadable_value: '{path} holds a value that YAML cannot read ({error}). Put that value in quotes.'
yaml_too_large: '{path} is larger than {limit:,} bytes, which is too large for a settings file. Remove everything
  from it that is not a setting.'
yaml_aliases_too_large: '{path} would be larger than {limit:,} bytes with its YAML aliases (*name) written
  out. Remove the aliases that repeat other aliases.'
yaml_too_deep: '{path} is nested more than {limit} levels deep, which no setting needs. Look for brackets that
  are not closed, or for an alias (*name) inside the value that it refers to.'
