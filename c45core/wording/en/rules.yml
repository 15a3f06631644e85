# Rules, and the path of one subscriber through the tree.
rule_and: ' and '
rule_comma: ', '
rule_everyone: all subscribers
rule_missing: '{name} is missing'
rule_known: '{name} is known'
rule_unseen: '{name} has a value that training did not see here'
rule_in: '{name} in ({values})'
rule_not_in: '{name} not in ({values})'
rule_more: '{values} and {count} more'
rule_other: (other)

# Trends, which compare a column with its mean in the three months before. `above` and `up_to` are the two sides of a cut.
rule_fell_up_to: '{column} fell {size} or more'
rule_fell_above: '{column} fell less than {size}, if at all'
rule_rose_above: '{column} rose more than {size}'
rule_rose_up_to: '{column} rose {size} at most'
rule_level_above: '{column} rose'
rule_level_up_to: '{column} did not rise'
rule_vanished_up_to: '{column} fell to 0'
rule_vanished_above: '{column} did not fall to 0'
rule_multiplied_above: '{column} rose more than {size}-fold'
rule_multiplied_up_to: '{column} rose {size}-fold at most'
rule_changed_between: '{column} changed by {low} to {high}'

# Dates, by their distance from the month's end.
duration_days: '{count} {count:day|days}'
duration_months: '{count} months'
duration_years: '{count} years'
day_ago: '{duration} ago'
day_ahead: '{duration} ahead'
day_of_month_end: the month's last day
rule_date_past_above: '{name} over {duration} ago'
rule_date_past_up_to: '{name} at most {duration} ago'
rule_date_now_above: '{name} has passed'
rule_date_now_up_to: '{name} has not passed'
rule_date_coming_above: '{name} less than {duration} ahead'
rule_date_coming_up_to: '{name} at least {duration} ahead'
rule_date_between: '{name} between {first} and {last}'

path_known: '{attribute} is {value}, so {condition}'
path_shared: '{attribute} is missing, so {share:.0%} counts as {condition}'
path_unseen: '{attribute} is {value}, which no such subscriber had in training, so the path ends here'
path_risk: '{line}: risk {probability:.1%}'
path_answer: 'The tree''s answer: {probability:.1%}'
path_mixed: 'The tree''s answer, a weighted mean of {count} paths: {probability:.1%}'
