{% from "scorecard/macros.sql" import has_bit, meets %}
{% from "tree/macros.sql" import on_grid, word_list %}

{% macro merged(cases, words) %}
-- One row for each set of identical cases. Its pattern has no rule yet.
select {{ word_list(words) }}, label, sum(weight) as weight, cast(0 as bigint) as pattern
from {{ cases }}
group by {{ word_list(words) }}, label
{% endmacro %}

{% macro marked(cases, words, fields, rule, bit) %}
-- One row for each case, with one more rule in its pattern.
select
    {{ word_list(words) }},
    label,
    weight,
    pattern + case when {{ meets(rule, fields) }} then {{ 2 ** bit }} else 0 end as pattern
from {{ cases }}
{% endmacro %}

{% macro patterns(cases) %}
-- One row for each set of rules that some case meets.
select pattern, sum(weight) as weight, sum(weight * label) as leavers
from {{ cases }}
group by pattern
order by pattern
{% endmacro %}

{% macro residuals(cases, words, coefficients, grid) %}
-- One row for each case, with the first and second derivatives of its log likelihood by its log odds.
with scored as (
    select
        *,
        1 / (1 + exp(-(
            {{ coefficients[0] | literal }}
            {% for coefficient in coefficients[1:] %}
            + case when {{ has_bit(loop.index0) }} then {{ coefficient | literal }} else 0e0 end
            {% endfor %}
        ))) as risk
    from {{ cases }}
)

select
    {{ word_list(words) }},
    pattern,
    {{ on_grid("weight * (label - risk)", grid) }} as residual,
    {{ on_grid("weight * risk * (1 - risk)", grid) }} as curvature
from scored
{% endmacro %}
