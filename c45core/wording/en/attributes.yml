# The names of derived attributes, and the reasons on the list.
reason_category: '{name} = {value}'
reason_number: '{name} = {value} (typical: {typical})'
reason_date: '{name} was {value} days ago (typical: {typical})'
reason_coming_date: '{name} is in {value} days'
reason_missing: '{name} is missing'
reason_none: No single value stands out
last_month: the last month
last_months: the last {count} months
log_of_kind: '{log} ({by}: {value})'
column_of_log: '{column} of {log}'
label_ratio: '{column} against the last three months'
label_change: change in {column} against the last three months
label_months_since_change: months since {column} changed
label_events: '{log} in {period}'
label_active_days: days with {log} in {period}
label_sum: total {subject} in {period}
label_mean: mean {subject} in {period}
label_last: latest {subject}
label_rate: '{subject} in {period} over the half-year''s rate'
label_days_since_first: days since the first of the {log}
label_days_since_last: days without {log}
label_usual_gap: usual days between {log}
label_frequency: days with {log} in an average month
label_overdue: days without {log} over the usual gap
missing_change: no earlier month of {column}
missing_ratio: no earlier {column} to compare with
missing_months_since_change: '{column} has not changed lately'
missing_days_since_first: no {log} on record
missing_frequency: no {log} on record
missing_days_since_last: no recent {log} on record
missing_mean: no {subject} in {period}
missing_last: no {subject} on record
missing_usual_gap: '{log} on one day at most'
missing_overdue: '{log} on one day at most'
rule_fell: '{column} fell {size} or more against the last three months'
rule_fell_less: '{column} fell less than {size} against the last three months'
rule_rose: '{column} rose more than {size} against the last three months'
rule_rose_less: '{column} rose {size} at most against the last three months'
reason_trend_fell: '{column} fell {size} against the last three months'
reason_trend_rose: '{column} rose {size} against the last three months'
reason_trend_flat: '{column} is level with the last three months'
reason_rate_fell: '{subject} in {period}: {size} below the half-year''s rate'
reason_rate_rose: '{subject} in {period}: {size} above the half-year''s rate'
reason_rate_flat: '{subject} in {period}: level with the half-year''s rate'
reason_quiet: no {log} for {days} days
reason_quiet_usual: no {log} for {days} days (usually every {usual})
reason_no_events: no {log} in {period}
reason_just_changed: '{column} changed this month'
reason_changed: '{column} changed {count} month(s) ago'
