-- One row for each subscriber of a scoring: the scores, the rule in words, and the attributes.
{% from "scores/scorings.sql" import member_columns %}
select
    scores.subscriber_id,
    scores.churn_probability,
    {{ member_columns(members) }}
    scores.rank,
    coalesce(scores.is_eligible, true) as is_eligible,
    scores.seen_in_training,
    {% for column in columns %}
    subscribers.{{ column.source }},
    {% endfor %}
    rules.rule
from scores
inner join {{ rules | identifier }} as rules on scores.rule_id = rules.rule_id
{% if columns %}
inner join {{ subscribers | identifier }} as subscribers on scores.subscriber_id = subscribers.id
{% endif %}
where scores.scoring_id = {{ scoring_id }}
