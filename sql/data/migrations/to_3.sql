-- The next run derives the outcomes again, by today's rules. What was confirmed stays confirmed.
update outcome_months set basis = '';

-- Earlier releases kept no record of what they delivered.
create table delivered_lists (
    month varchar not null,
    delivered_at timestamp not null  -- UTC, of the first delivery
);
