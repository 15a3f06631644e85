-- One row for each row that the tree has scored. Without an ensemble, its probability is the model's.
select {{ keep | map("identifier") | join(", ") }}, rule_id, p_c45, p_c45 as churn_probability
from ({{ scoring_query }}) as scored
