-- The next run derives the outcomes again, by today's rules. What was confirmed stays confirmed.
update outcome_months set basis = '';

-- The next run sums up the months of each log again, with what a mean and a last value need.
alter table logs add column spans struct("first" timestamp, "last" timestamp) [];
alter table log_summaries add column has_means boolean;

-- Earlier releases kept no record of what they delivered.
create table delivered_lists (
    month varchar not null,
    delivered_at timestamp not null  -- UTC, of the first delivery
);

-- A frozen list still gives way to the do-not-contact list.
alter table selections add column is_withdrawn boolean;

-- Earlier scorings keep the rates that they were issued with.
alter table scorings add column left_already bigint;

-- A campaign's notes are now messages with a key and values. Earlier ones keep their English text.
update campaigns set summary = json_merge_patch(summary, json_object('notes', list_transform(
    json_extract_string(summary, '$.notes[*]'), lambda note: {'key': 'list_stored_note', 'values': {'text': note}}
)));
