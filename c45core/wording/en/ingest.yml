# Warnings of the loaders. Those of an extract are stored with its snapshot, so a key must keep its placeholders.

# Formats 1 and 2 stored only the English text of a warning.
text: "{text}"

# Files
load_other_files: "{source}: {count:,} file(s) were not read as data: {files}."
load_other_sheets: "{source}: read the sheet '{sheet}', not {others}. --sheet names another."
load_footer_line: "{source}: line {line} is a footer, and was skipped."
load_footer_lines: "{source}: {count} lines from line {line} on are a footer, and were skipped."
load_totals_row: "{source}: the last row ({line}) holds totals, and was skipped."
load_empty_part: "{source} has no rows."

# Columns
load_vanished_column: "{source} lacks the column '{column}'."
load_empty_column: "{source}, column '{column}' is empty."
load_new_column: "{source}, column '{column}' is new, and is kept as a {type}."
load_mixed_percent: >-
  {source}, column '{column}': only some numbers, here or in earlier files, have a percent sign. 5% is 0.05.
load_read_as_category: >-
  {source}, column '{column}' is read as a category, since {count:,} cells hold a unit or other text.
  If it is a number, clean those cells or change its type in churn.yml.
load_infinite_value: >-
  {source}, column '{column}': 1 value is infinite and counts as missing. A division by zero is the usual cause.
load_infinite_values: >-
  {source}, column '{column}': {count:,} values are infinite and count as missing. A division by zero is the usual cause.
load_unparsed_cell: "{source}, column '{column}': 1 cell is not a {type} and counts as missing (the first is in {place})."
load_unparsed_cells: >-
  {source}, column '{column}': {count:,} cells are not {type}s and count as missing (the first is in {place}).

# Snapshots
load_no_month: >-
  {snapshot} has neither the month column '{column}' nor a month in its name, so it is stored without a month.
  Check `data.month_column` in churn.yml, or pass --month.
load_row_change: >-
  {snapshot} has {rows:,} rows, and {previous} had {previous_rows:,} ({change:+.0%}): a part may be missing or extra.
load_all_left: "In {snapshot} the label has only one class: all left. Outcomes that are not known yet must be blank."
load_nobody_left: "In {snapshot} the label has only one class: nobody left. Outcomes that are not known yet must be blank."
load_copied_month: "{snapshot} has the same content as {other}: the export may not have been renewed."
load_blank_labels: "{snapshot}: the label is blank in {count:,} row(s), whose outcome counts as unknown."
load_undated_dates: "{snapshot} has no month, so the dates of '{column}' cannot be used. Load it with --month."
load_similar_values: >-
  {snapshot}, column '{column}': {count:,} value(s) differ from another only in letter case, width or punctuation.
  They count as different categories.
load_similar_values_across: >-
  {snapshot}, column '{column}': {count:,} value(s) differ from another, here or in {other}, only in letter case, width or
  punctuation. They count as different categories.
load_serial_dates: >-
  {snapshot}, column '{column}' is read as a number, but looks like Excel's count of days.
  If it holds dates, set its type to date in churn.yml.
load_placeholder: >-
  {snapshot}, column '{column}': {count:,} values lie far from all others, and look like a placeholder.
  To count them as missing, add `{column}: {bounds}` under `data.ranges` in churn.yml.
load_placeholders: >-
  {snapshot}, column '{column}': {count:,} values lie far from all others, and look like a placeholder.
  To count them as missing, add `{column}: {bounds}` under `data.ranges` in churn.yml. The same goes for {others}.
load_many_placeholders: >-
  {snapshot}, column '{column}': {count:,} values lie far from all others, and look like a placeholder.
  To count them as missing, add `{column}: {bounds}` under `data.ranges` in churn.yml. The same goes for {others}, {more} more.

# Logs of events
log_id_like_column: >-
  {source}, column '{column}' looks like an id, and is not summed. To sum it, make it a number under `data.logs` in churn.yml.
log_rows_without_id: "{source}: {count:,} rows have no id, and are left out."
log_after_through: "{source}: {count:,} events lie after --through, and are left out."
log_partial_day: "{source} covers only a part of {day}, so {count:,} stored events from the rest of that day are kept."
log_shortened: The log '{log}' no longer covers {first} to {last}, where it had no events.
log_gap_day: >-
  The log '{log}' seems to lack about {count:,.0f} events on {first}, judging by its other days.
  Subscribers who were active only then look silent. If events are missing, load those days with --replace.
log_gap_days: >-
  The log '{log}' seems to lack about {count:,.0f} events from {first} to {last}, judging by its other days.
  Subscribers who were active only then look silent. If events are missing, load those days with --replace.
log_uncovered_days: No delivery of '{log}' covers the days between {first} and {last}. Their months count as missing.
log_stops_near_end: The log '{log}' stops on {day}, so near the end of {month} that the month counts.
log_stops_early: >-
  The log '{log}' stops on {day}, so {month} does not count yet. If nothing happened after that day, give --through.
log_few_ids_in_extracts: Only {share:.0%} of the ids of {source} are in the extracts. Check that they kept their leading zeros.
log_few_ids_in_logs: Only {share:.0%} of the ids of {source} are in the other logs. Check that they kept their leading zeros.

# Contacts
contacts_unused_columns: >-
  Columns of {source} that were not used: {columns}. To use one, name it with --offer-column, --accepted-column or --cost-column.
contacts_too_many_offers: "The column '{column}' of {source} was not used: it has too many values for offers."
contacts_offers_not_random: >-
  {source} names offers, but the list did not deal any at random, so their effects cannot be told apart.
  Name them under `campaign.offers` in churn.yml.
contacts_invalid_offer: >-
  {place}, column '{column}': an offer that is not among {offers}. Correct it, or add it to `campaign.offers` in churn.yml.
contacts_invalid_accepted: "{place}, column '{column}': neither yes nor no. Write one, or leave it blank."
contacts_invalid_cost: "{place}, column '{column}': no amount from 0 up. Write one, or leave it blank."
contacts_skipped_accepted: "{place}, column '{column}': neither yes nor no. Write one, or leave it blank. The column was not used."
contacts_skipped_cost: "{place}, column '{column}': no amount from 0 up. Write one, or leave it blank. The column was not used."
contacts_replaced: This replaces the {count:,} contacts that were recorded for {month}.
contacts_unknown_ids: "{count:,} ids are not in the extract of {month} and were passed over."
contacts_in_control_group: >-
  {count:,} of the control group were contacted, so the campaign's effect, and the risk of those on the list,
  may look smaller than they are.
contacts_other_offer: >-
  {count:,} targets got another offer than the list's. Effects go by the list's offer, so the offers will look more alike than they are.
contacts_no_control_group: >-
  {month} has no uncontacted control group to stand for the contacted, so the next model may underrate the risk of
  subscribers like them. To prevent that, keep `campaign.control_share` above 0.
contacts_unlisted: >-
  {count:,} of the contacted were not on the list of {month}. No control group stands for them, so training and the
  metrics leave them out.
