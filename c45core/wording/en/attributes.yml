# The names of derived attributes, and the reasons on the list.
reason_category: '{name} = {value}'
reason_number: '{name} = {value} (typical: {typical})'
reason_date: '{name} was {date}, {duration} ago'
reason_coming_date: '{name} is {date}, in {duration}'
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
label_rate: '{subject} in {period} against usual'
label_days_since_first: days since {log} began
label_days_since_last: days without {log}
label_usual_gap: usual days between {log}
label_frequency: days a month with {log}
label_overdue: days without {log} against usual
known_change: some history of {column}
known_ratio: some {column} in earlier months
known_months_since_change: '{column} changed lately'
known_days_since_first: some {log} on record
known_frequency: some {log} on record
known_days_since_last: some {log} on record
known_mean: some {subject} in {period}
known_last: some {subject} on record
known_usual_gap: '{log} on several days'
known_overdue: '{log} on several days'
known_rate: some {subject} in the last 6 months
missing_rate: no half-year of {subject} to compare with
missing_change: no history of {column}
missing_ratio: no {column} in earlier months
missing_months_since_change: '{column} has not changed lately'
missing_days_since_first: no {log} on record
missing_frequency: no {log} on record
missing_days_since_last: no recent {log} on record
missing_mean: no {subject} in {period}
missing_last: no {subject} on record
missing_usual_gap: '{log} on one day at most'
missing_overdue: '{log} on one day at most'
reason_trend_fell: '{column} fell {size} against the last three months'
reason_trend_rose: '{column} rose {size} against the last three months'
reason_rate_fell: '{subject} in {period}: {size} less than usual'
reason_rate_rose: '{subject} in {period}: {size} more than usual'
reason_quiet: no {log} for {days:,} days
reason_quiet_usual: no {log} for {days:,} days (usually every {usual:,})
reason_no_events: no {subject} in {period}
reason_just_changed: '{column} changed this month'
reason_changed: '{column} changed {count} {count:month|months} ago'
reason_month_end: '{name} was {date}'
reason_joined: joined this month
reason_renewal: '{plan} renews on {date}, in {duration}'
reason_anniversary: anniversary on {date}, in {duration}
term_monthly: monthly plan
term_quarterly: quarterly plan
term_yearly: yearly plan
term_of_months: '{count}-month plan'
term_of_days: '{count}-day plan'
reason_fell_to: '{column} fell to {now}'
reason_fell_from: '{column} fell to {now}, from an average of {earlier}'
reason_rose_from: '{column} rose to {now}, from an average of {earlier}'
reason_rate_multiplied: '{subject} in {period}: {size} times as much as usual'
reason_one_day: '{log} on only one day so far'
reason_first: '{log} began {day}'
