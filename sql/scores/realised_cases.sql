-- One row for each subscriber whose outcome arrived after the score, weighted by the contact rule.
select scores.churn_probability, outcomes.churned, coalesce(weights.weight, 1) as weight
from scores
inner join outcomes on scores.subscriber_id = outcomes.subscriber_id
left join {{ weights | identifier }} as weights
    on outcomes.month = weights.month and outcomes.subscriber_id = weights.subscriber_id
where scores.scoring_id = {{ scoring.scoring_id }}
    and outcomes.month = {{ scoring.month | literal }}
    and coalesce(scores.is_eligible, true)
    and not scores.was_known
    and not scores.seen_in_training
