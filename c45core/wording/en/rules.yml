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

path_known: '{attribute} is {value}, so {condition}'
path_shared: '{attribute} is missing, so {share:.0%} counts as {condition}'
path_unseen: '{attribute} is {value}, which no such subscriber had in training, so the path ends here'
path_risk: '{line}: risk {probability:.1%}'
path_answer: 'The tree''s answer: {probability:.1%}'
path_mixed: 'The tree''s answer, a weighted mean of {count} paths: {probability:.1%}'
