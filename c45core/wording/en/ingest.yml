# Warnings of the loaders. Those of an extract are stored with its snapshot, so a key must keep its placeholders.

# Formats 1 and 2 stored only the English text of a warning.
text: "{text}"

# Files
load_other_files: >-
  {source}: {count:,} {count:file was|files were} not read as data: {files}. If one of them holds rows, rename it or
  move it beside the data files.
load_other_sheets: >-
  {source}: the sheet '{sheet}' was read, and not {others}. To read another sheet, name it with `--sheet`.
load_footer_line: "{source}: line {line} is a footer, and was skipped."
load_footer_lines: "{source}: {count} lines from line {line} on are a footer, and were skipped."
load_totals_row: "{source}: the last row ({line}) holds totals, and was skipped."
load_empty_part: "{source} has no rows, and was skipped. If it should have some, export it again."

# Columns
load_vanished_column: >-
  {source} lacks the column '{column}', which earlier files had. Add it to the export or, if it is gone for good, set
  it to `ignore` in churn.yml.
load_empty_column: "{source}, column '{column}' is empty. If it should have values, check the export."
load_new_column: >-
  {source}, column '{column}' is new, and is read as a {type}. To leave it out, set it to `ignore` in churn.yml.
load_mixed_percent: >-
  {source}, column '{column}': only some numbers, here or in earlier files, have a percent sign. 5% is read as 0.05
  and 5 as 5, so write them all in the same way.
load_read_as_category: >-
  {source}, column '{column}' is read as a category, because {count:,} {count:cell holds|cells hold} a unit or other
  text. To use it as a number, clean those cells and set its type to `number` in churn.yml.
load_infinite_value: >-
  {source}, column '{column}': 1 value is infinite and counts as missing. Check the export for a division by zero.
load_infinite_values: >-
  {source}, column '{column}': {count:,} values are infinite and count as missing. Check the export for a division by
  zero.
load_unparsed_cell: >-
  {source}, column '{column}': 1 cell is not a {type} and counts as missing (in {place}). If it should have a value,
  correct the file.
load_unparsed_cells: >-
  {source}, column '{column}': {count:,} cells are not {type}s and count as missing (the first is in {place}). If they
  should have values, correct the file, or the column's type in churn.yml.

# Snapshots
load_no_month: >-
  {snapshot} has neither the month column '{column}' nor a month in its name, so it is stored without a month. Load it
  again with `--month` or, if another column gives each row's month, with `--month-column`.
load_row_change: >-
  {snapshot} has {rows:,} {rows:row|rows}, and {previous} had {previous_rows:,} ({change:+.0%}). Check that both
  exports are complete, and that all the files of a month were given in one command.
load_all_left: >-
  In {snapshot} the label has only one class: everybody left. Fill in the label for those who stayed, or leave it
  blank if the outcomes are not known yet.
load_nobody_left: >-
  In {snapshot} the label has only one class: nobody left. If the outcomes are not known yet, leave the label blank.
load_copied_month: >-
  {snapshot} has the same content as {other}. Check that an old export was not saved under a new name.
load_blank_labels: >-
  {snapshot}: the label is blank in {count:,} {count:row, whose outcome counts|rows, whose outcomes count} as unknown.
  If a blank means that the subscriber stayed, fill it in and load the file again.
load_undated_dates: >-
  {snapshot} has no month, so the dates in '{column}' cannot be used. Load it again with `--month` or, if it holds
  several months, name their column with `--month-column`.
load_similar_values: >-
  {snapshot}, column '{column}': {count:,} {count:value differs|values differ} from another only in letter case,
  character width or punctuation. Each spelling counts as its own category, so make them the same if they mean the
  same.
load_similar_values_across: >-
  {snapshot}, column '{column}': {count:,} {count:value differs|values differ} from another, here or in {other}, only
  in letter case, character width or punctuation. Each spelling counts as its own category, so make them the same if
  they mean the same.
load_serial_dates: >-
  {snapshot}, column '{column}' is read as a number, but looks like dates that Excel saved as numbers. If it holds
  dates, set its type to `date` in churn.yml.
load_placeholder: >-
  {snapshot}, column '{column}': {count:,} values lie far from all others, and may stand for "unknown". To count them
  as missing, add `{column}: {bounds}` under `data.ranges` in churn.yml.
load_placeholders: >-
  {snapshot}, column '{column}': {count:,} values lie far from all others, and may stand for "unknown". To count them
  as missing, add `{column}: {bounds}` under `data.ranges` in churn.yml. There are such values in {others} too.
load_many_placeholders: >-
  {snapshot}, column '{column}': {count:,} values lie far from all others, and may stand for "unknown". To count them
  as missing, add `{column}: {bounds}` under `data.ranges` in churn.yml. There are such values in {others} and {more}
  more {more:column|columns} too.

# Logs of events
log_id_like_column: >-
  {source}, column '{column}' looks like an id, and is not summed. To sum it, set it to `number` under `data.logs` in
  churn.yml.
log_rows_without_id: "{source}: {count:,} {count:row has no id, and is|rows have no id, and are} left out."
log_after_through: >-
  {source}: {count:,} {count:event lies|events lie} after the day given with `--through`, and {count:is|are} left out.
log_partial_day: >-
  {source} covers only a part of {day}, so {count:,} stored {count:event|events} from the rest of that day
  {count:is|are} kept.
log_shortened: "The log '{log}' no longer covers {first} to {last}, where it had no events."
log_gap_day: >-
  The log '{log}' seems to lack about {count:,.0f} events on {first}, judging by its other days. Subscribers who were
  active only then look silent. If events are missing, load that day with `--replace`.
log_gap_days: >-
  The log '{log}' seems to lack about {count:,.0f} events from {first} to {last}, judging by its other days.
  Subscribers who were active only then look silent. If events are missing, load those days with `--replace`.
log_uncovered_days: >-
  No file of the log '{log}' covers the days between {first} and {last}, so their months count as missing. Load those
  days with `churn events`.
log_stops_near_end: >-
  The log '{log}' stops on {day}. That is near enough to the end of {month} for the month to count as complete.
log_stops_early: >-
  The log '{log}' stops on {day}, so {month} does not count yet. Load the rest of the month when you have it. If the
  month is over and had no more events, load the file again with `--through {month}`.
log_few_ids_in_extracts: >-
  Only {share:.0%} of the ids of {source} are in the extracts. Check that the ids kept their leading zeros.
log_few_ids_in_logs: >-
  Only {share:.0%} of the ids of {source} are in the other logs. Check that the ids kept their leading zeros.

# Contacts
contacts_unused_columns: >-
  These columns of {source} were not used: {columns}. To use one, name it with `--offer-column`, `--accepted-column`
  or `--cost-column`.
contacts_too_many_offers: >-
  The column '{column}' of {source} was not used, because it has too many different values to name offers. To record
  offers, give each offer one name.
contacts_offers_not_random: >-
  {source} names offers, but the list did not assign offers at random, so their effects cannot be compared. To compare
  them on later lists, name them under `campaign.offers` in churn.yml.
contacts_invalid_offer: >-
  {place}, column '{column}': this offer is not among {offers}. Correct it, or add it to `campaign.offers` in
  churn.yml.
contacts_invalid_accepted: >-
  {place}, column '{column}': this is neither yes nor no. Write yes or no, or leave the cell blank.
contacts_invalid_cost: >-
  {place}, column '{column}': this is not an amount of 0 or more. Write the cost as a number, or leave the cell blank.
contacts_skipped_accepted: >-
  {place}, column '{column}': this is neither yes nor no, so the column was not used. Write yes or no, or leave the
  cell blank.
contacts_skipped_cost: >-
  {place}, column '{column}': this is not an amount of 0 or more, so the column was not used. Write the cost as a
  number, or leave the cell blank.
contacts_replaced: "This replaces the {count:,} {count:contact that was|contacts that were} recorded for {month}."
contacts_unknown_ids: "{count:,} {count:id is|ids are} not in the extract of {month}, and {count:was|were} skipped."
contacts_in_control_group: >-
  {count:,} of the control group {count:was|were} contacted, so the campaign's effect and the targets' risk may look
  smaller than they are. Contact only the targets.
contacts_other_offer: >-
  {count:,} {count:target|targets} got another offer than the one on the list. Effects are measured by the listed
  offer, so the offers will look more alike than they are.
contacts_no_control_group: >-
  {month} has no uncontacted control group to show what happens without a contact, so the next model may underrate the
  risk of subscribers like those contacted. To prevent that, keep `campaign.control_share` above 0, and do not contact
  the control group.
contacts_unlisted: >-
  {count:,} contacted {count:subscriber was|subscribers were} not on the list of {month}. No control group shows what
  they would have done without a contact, so training and the metrics leave them out.
