-- The next run derives the outcomes again, by today's rules. What was confirmed stays confirmed.
update outcome_months set basis = '';
