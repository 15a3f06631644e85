# Places and types, which stand inside other sentences
read_line: "{source}, line {line}"
read_row: "{source}, row {line}"
read_row_number: "row {line}"
column_type_number: "number"
column_type_category: "category"
column_type_date: "date"

# Quotations of the data, which only the terminal shows
quote_cell: "The cell is '{cell}'."
quote_line: "The line begins: {text}"
quote_name: "The name is '{name}'."
quote_columns: "Its columns: {columns}"
quote_values: "Found: {values}"
quote_only_blanks: "Found: only blanks"
quote_small_groups: "Too few: {values}"
quote_id: "One such id is '{id}'."
quote_changed_id: "'{before}' has become '{after}'."
quote_spellings: "'{listed}' is listed, and the extract has '{id}'."
quote_database: "The database said: {answer}"

# Files, folders and archives
read_no_file: "There is no file {source}. Check the name and the folder."
read_permission_denied: >-
  {source} cannot be opened: permission denied. Close the file if it is open in Excel, or get the right to read it.
read_empty_file: "{source} is empty. Export it again."
read_unsupported_format: "{source}: this kind of file cannot be read. Save the table as CSV, xlsx or Parquet."
read_damaged_parquet: "{source} is damaged, or is not a Parquet file of plain columns. Export it again."
read_empty_folder: >-
  The folder {source} holds no data file. Check the folder, and that its files end in one of {suffixes}.
read_unreadable_part: >-
  {source} cannot be opened ({reason}), so a part of the data may be missing. Make it readable, or move it out of the
  folder.
read_link_repeats_files: >-
  {link} leads to files that {folder} already holds, so their rows would be read twice. Remove the link.
read_unknown_suffix: >-
  {source} may be a part of the data, but its name does not say so. If it is a complete data file, end its name with
  .csv or .parquet. Otherwise, move it out of the folder.
read_table_format: >-
  {source} holds a table in the {format} format. Its Parquet files include rows that were later deleted or rewritten,
  so reading them would give wrong counts. Export the current rows to plain Parquet or CSV in another folder, or read
  the table by its name with `--table` (and `--database`, unless you use Spark).
read_empty_archive: "{source} holds no CSV, Parquet or xlsx file. Check that it is the right archive."
read_archive_repeats_name: >-
  {source} holds two files of the same name. Pack it again, with a different name for each file.
read_locked_archive: "{source} is locked with a password. Unpack it first."
read_unknown_compression: "{source} is compressed by a method that cannot be read. Unpack it first."
read_damaged_archive: "{source} is a damaged archive, or not all of it has arrived. Copy it again."

# Workbooks
read_damaged_workbook: >-
  {source} is not an xlsx workbook, or is damaged or locked with a password. Save it again from Excel as .xlsx or
  .csv, without a password.
read_empty_sheet: >-
  {source}: the sheet '{sheet}' is empty. Export the file again or, if the data is on another sheet, name that sheet
  with `--sheet`.
read_missing_sheet: "{source} has no sheet '{sheet}'. Give `--sheet` one of: {sheets}."
read_several_sheets: "{source} has several sheets that could hold the data. Give `--sheet` one of: {sheets}."

# Text files
read_wrong_encoding: >-
  {source} is not {encoding} text. Name its encoding with `--encoding`, such as gb18030 for Chinese, cp1252 for
  Western European, utf-16 for Excel's Unicode text, or utf-8.
read_unknown_encoding: "'{encoding}' is an unknown encoding. Try utf-8, gb18030 or cp1252."
read_blank_header_line: "{source} has no column names on line {line}. Correct `header_line` in churn.yml."
read_ragged_line: >-
  {source}, line {line}: {fields} {fields:field|fields} where the header (line {header_line}) has {width}. Look for a
  delimiter in an unquoted cell, a quote that is never closed, or a file cut short. If an extract or a log was read
  with the wrong header or delimiter, set `header_line` or `delimiter` in churn.yml.
read_open_quote: >-
  {source}, line {line}: a quote opens and is not closed on that line, so the next rows became part of one cell. Close
  the quote or remove it.
read_export_failed: >-
  {source}, line {line}: the export ends with an error, so the file is probably cut short. Export it again.
read_footer_disagrees: >-
  {source}, line {line}: the footer counts {count:,} {count:row|rows}, but the file holds {rows:,}. The file may be
  cut short, or rows were added or removed. Export it again or, if the rows are right, delete the footer.

# Limits
read_too_many_columns: "{source} has {count:,} columns, and the limit is {limit:,}. Export fewer columns."
read_cell_too_long: >-
  {place}, column {position} ('{column}'): a cell has {size:,} bytes, and the limit for a cell is {limit:,}. Look for
  a quote that is never closed, or leave that column out.
read_row_too_long: >-
  {place}: a cell or row is beyond the limit of {cell_limit:,} bytes for a cell and {row_limit} MB for a row. Look for
  a quote that is never closed.
read_sheet_too_large: >-
  {source} has a sheet of more than {limit:,} cells, which is the limit. Delete any stray cell far from the table, or
  save the table as CSV.
read_unpacks_too_large: >-
  {source} unpacks to over {limit} GB, which is the limit. Split the data into smaller CSV or Parquet files.
read_packed_too_tightly: >-
  {source} unpacks to more than {limit} times its size, which is the limit. If you trust the file, unpack it first, or
  save it as plain CSV.

# Columns
read_missing_column: "{source} has no column '{column}'. {remedy}"
read_misspelt_column: "{source} has no column '{column}'. Did you mean '{nearest}'? {remedy}"
read_name_column_with: "Give `{flag}` the name of one of its columns."
read_repeated_name: >-
  {source}: columns {first} and {second} have the same name. Rename one of them. If that row is not the header, add a
  header or, for an extract or a log, set `header_line` in churn.yml.

# Numbers, dates and months
read_ambiguous_number: >-
  {place}, column '{column}': it is unclear whether the mark in this number separates decimals or thousands. Give the
  decimal mark, '.' or ',', with `--decimal`, or as `decimal` under `reading` in churn.yml.
read_ambiguous_date: >-
  {place}, column '{column}': it is unclear which part of this date is the day and which the month. Give the format,
  such as '%d/%m/{year}' or '%m/%d/{year}', with `--date-format`, or as `date_format` under `reading` in churn.yml.
read_not_a_month: "'{text}' is not a month. Write it as 2026-03."
read_months_in_name: >-
  The name {source} holds several months ({months}). If the data is of one month, give that month with `--month`. If
  it is of several, call their column `month`, or name it with `--month-column`.
read_folders_disagree: >-
  The folder {folder} says {month}, and a folder above it says {other}. If the data is of one month, give that month
  with `--month`. If it is of several, name the partition that gives the month with `--month-column`.

# The label
read_label_one_value: >-
  {source}, label column '{column}' has only one class. It needs both subscribers who left and subscribers who stayed,
  and a blank cell counts as unknown. Fill in both outcomes or, if the outcomes are not known yet, leave the whole
  column blank.
read_label_many_values: >-
  {source}, label column '{column}' has {count} values, but needs two: one for subscribers who left and one for those
  who stayed. Leave unknown outcomes blank, or give `--label` another column.
read_label_needs_positive: >-
  {source}, label column '{column}': it is unclear which value means that the subscriber left. Give that value with
  `--positive`.
read_label_lacks_positive: >-
  {source}, label column '{column}' never holds '{positive}'. Give `--positive` the value that marks the subscribers
  who left.

# Other databases
database_needs_table_or_query: "A database source needs either a table or a query. Give one of them, and not both."
database_invalid_url: "The database URL is not valid. Write it as postgresql+psycopg://user@host/name."
database_url_has_password: >-
  The database URL holds a password, which would be stored and logged with it. Take the password out, and put it in
  the environment variable {variable}.
database_no_driver: >-
  The driver for {driver} is not installed ({reason}). Install it beside c45churn: psycopg for postgresql+psycopg://,
  oracledb for oracle+oracledb://.
database_no_sqlite_file: "There is no SQLite file {path}. Check the path in the database URL."
database_ambiguous_name: >-
  In the database, '{name}' could mean any of {choices}. Write the name in its exact letter case.
database_unreadable: "Could not read {source}. Check the address, the table or query, and the password in {variable}."
database_busy: "{problem} The database was busy or out of reach."
