{% from "evaluation/sums.sql" import totals %}

{% macro scores(table, keep, card, with_risk) %}
-- One row for each subscriber: the rules that they meet and, if asked for, their points and the risk.
with met as (
    select
    {% for rule in card.rules %}
        {{ rule }} as meets_{{ loop.index0 }},
    {% endfor %}
    {% if with_risk %}
        {{ card.points }} as points,
    {% endif %}
        {{ keep | join(", ") }}
    from {{ table | identifier }}
)

select *{{ ", cast(case points %s end as double) as p_scorecard" % card.risk_table if with_risk }}
from met
{% endmacro %}

{% macro by_rule(scores, rules, sums) %}
-- One row for each rule, and a first one for everybody, with the sums over those who meet it.
{% for rule in range(-1, rules) %}
{{ "union all" if not loop.first }}
select {{ rule }} as rule, {{ totals(sums) }}
from {{ scores | identifier }}
{{ "where meets_%d = 1" % rule if not loop.first }}
{% endfor %}
order by rule
{% endmacro %}
