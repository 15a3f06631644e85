-- One row for each subscriber, with the scorecard's points and its churn probability as p_scorecard.
select
scored.*,
{{ card.points }} as scorecard_points,
{{ card.probability }} as p_scorecard
from {{ table }} scored
