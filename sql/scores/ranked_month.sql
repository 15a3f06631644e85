-- One row for each subscriber of a scoring: the scores, the rule in words, and the attributes.
select
    scores.subscriber_id,
    scores.churn_probability,
    {% for member in members %}
    scores.p_{{ member }},
    {% endfor %}
    scores.rank,
    coalesce(scores.is_eligible, true) as is_eligible,
    scores.seen_in_training,
    {% for source in sources %}
    subscribers.{{ source }},
    {% endfor %}
    rules.rule
from scores
inner join {{ rules | identifier }} as rules on scores.rule_id = rules.rule_id
{% if sources %}
inner join {{ subscribers | identifier }} as subscribers on scores.subscriber_id = subscribers.id
{% endif %}
where scores.scoring_id = {{ scoring_id }}
