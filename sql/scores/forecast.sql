{% from "scores/scorings.sql" import left_already %}

{% macro at_risk(table, scoring, columns, value, value_column) %}
-- One row for each subscriber whom a scoring's forecast is about, with the revenue that would be lost if they left.
select
    scores.rule_id,
    scores.churn_probability,
{% for column in columns %}
    subscribers.{{ column.source }},
{% endfor %}
    {{ "subscribers.%s * %s" % (value.source, value_column.months | float | literal) if value else "cast(null as double)" }} as revenue
from scores
inner join {{ table | identifier }} as subscribers on scores.subscriber_id = subscribers.id
left join ({{ left_already(scoring.scoring_id, scoring.month, scoring.is_retrospective) }}) as leavers
    on scores.subscriber_id = leavers.subscriber_id
where scores.scoring_id = {{ scoring.scoring_id }} and coalesce(scores.is_eligible, true) and leavers.subscriber_id is null
{% endmacro %}
