-- One row for each subscriber, with the C4.5 tree's churn probability as p_c45.
select
scored.*,
{{ probability }} as p_c45
from {{ table }} scored
