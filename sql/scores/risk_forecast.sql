{% from "scores/scorings.sql" import left_already %}

{% macro subscribers(table, scoring, sources, value, months) %}
-- One row for each subscriber whom a scoring's figures are about, with the revenue that is expected to go.
select
    scores.rule_id,
    scores.churn_probability,
{% for source in sources %}
    subscribers.{{ source }},
{% endfor %}
    {{ "subscribers.%s * %s" % (value.source, months | float | literal) if value else "cast(null as double)" }} as worth
from scores
inner join {{ table | identifier }} as subscribers on scores.subscriber_id = subscribers.id
left join ({{ left_already(scoring.scoring_id, scoring.month, scoring.is_retrospective) }}) as gone
    on scores.subscriber_id = gone.subscriber_id
where scores.scoring_id = {{ scoring.scoring_id }} and coalesce(scores.is_eligible, true) and gone.subscriber_id is null
{% endmacro %}

{% macro by_leaf(table, sums) %}
-- One row for each rule that the tree gave to anyone.
select
    rule_id,
{% for name, summed in sums.items() %}
    round(coalesce(fsum({{ summed }}), 0), 6) as {{ name }}{{ "," if not loop.last }}
{% endfor %}
from {{ table | identifier }}
group by rule_id
order by rule_id
{% endmacro %}
