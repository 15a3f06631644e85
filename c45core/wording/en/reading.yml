# Missing columns
read_missing_column: "{source} has no column '{column}'. {remedy}"
read_misspelt_column: "{source} has no column '{column}'. Did you mean '{nearest}'? {remedy}"
read_name_column_with: "Give `{flag}` the name of one of its columns."
list_rename_id_column: "Give the id column that name, or save the ids alone in a file of one column."
quote_columns: "Its columns: {columns}"
quote_database: "The database said: {answer}"
database_busy: "{problem} The database was busy or out of reach."
database_unreadable: "Could not read {source}. Check the address, the table or query, and the password in {variable}."
